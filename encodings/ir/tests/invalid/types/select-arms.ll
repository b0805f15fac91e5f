define void @f(i32 %x, i1 %c) {
  %r = select i1 %c, i32 %x, i8 0 ; error: `select` needs an operand of type `i32`, not `i8`
  ret void
}

define void @f(i32 %x) {
  %r = add int %x, 1 ; error: expected a type, found `int`
  ret void
}

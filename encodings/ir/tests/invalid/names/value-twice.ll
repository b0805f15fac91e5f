define void @f(i32 %x) {
  %x = add i32 1, 1 ; error: `%x` is defined twice
  ret void
}

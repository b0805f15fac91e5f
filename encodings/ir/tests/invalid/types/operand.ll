define void @f(i32 %x) {
  %r = add i64 %x, 1 ; error: `%x` has type `i32` but is used as `i64`
  ret void
}

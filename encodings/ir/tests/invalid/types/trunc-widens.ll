define void @f(i32 %x) {
  %r = trunc i32 %x to i64 ; error: `trunc` cannot convert `i32` to `i64`: it converts an integer to a narrower one
  ret void
}

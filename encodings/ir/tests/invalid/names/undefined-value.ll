define void @f() {
  %r = add i32 %z, 1 ; error: `%z` is not defined
  ret void
}

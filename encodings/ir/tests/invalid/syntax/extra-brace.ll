define void @f() {
  %r = add i32 } 1, 1 ; error: expected a value of type `i32`, found `}`
  ret void
}

define void @f(i32 %x) {
  %r = add i32 %x, −1 ; error: expected a value of type `i32`, found `−`
  ret void
}

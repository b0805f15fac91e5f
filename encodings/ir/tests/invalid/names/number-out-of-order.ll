define void @f() {
  %0 = add i32 1, 1 ; error: `%0` is out of order: the next free number is 1
  ret void
}

define void @f(i32 %x, ptr %p) {
  call void (i8) %p(i32 %x) ; error: this argument has type `i32` where `i8` is needed
  ret void
}

define void @f(i32 %x, ptr %p) {
  %r = getelementptr { i8 }, ptr %p, i32 0, i32 %x ; error: an index into `{ i8 }` must be an `i32` constant
  ret void
}

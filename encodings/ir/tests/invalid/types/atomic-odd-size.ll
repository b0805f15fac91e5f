define void @f(ptr %p) {
  store atomic i24 0, ptr %p release, align 4 ; error: an atomic access needs a scalar or vector whose size is a power of two bytes, not `i24`
  ret void
}

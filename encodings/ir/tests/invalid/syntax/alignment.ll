define void @f(ptr %p) {
  store i8 0, ptr %p, align 3 ; error: an alignment must be a power of two, up to 2^32
  ret void
}

define void @f(ptr %p) {
  %r = load ptr, ptr %p, !align !{i64 3} ; error: `!align` must hold one `i64` that is a power of two, up to 2^32
  ret void
}

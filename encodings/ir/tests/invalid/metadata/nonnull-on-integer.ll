define void @f(ptr %p) {
  %r = load i8, ptr %p, !nonnull !{} ; error: `!nonnull` belongs only on a load of a pointer
  ret void
}

define void @f(ptr %p) {
  %r = load ptr, ptr %p, !nofreeobj !{} ; error: `!nofreeobj` belongs only on an `inttoptr`
  ret void
}

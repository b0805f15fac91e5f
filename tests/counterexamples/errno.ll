declare double @sqrt(double)

define void @src() {
  ret void
}

define void @tgt() {
  %r = call double @sqrt(double -1.0)
  ret void
}

define void @f(ptr %p) {
  %r = load i8, ptr %p, !range !{i8 0} ; error: a list of ranges must hold pairs of bounds
  ret void
}

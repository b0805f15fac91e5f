define void @f(ptr %p) {
  %r = load i8, ptr %p, !range !{i32 0, i32 2} ; error: the bounds of these ranges must be `i8` constants
  ret void
}

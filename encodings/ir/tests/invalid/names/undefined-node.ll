define void @f(ptr %p) {
  %r = load i8, ptr %p, !range !3 ; error: `!3` is not defined, and `!range` cannot be dropped, since it has a meaning
  ret void
}

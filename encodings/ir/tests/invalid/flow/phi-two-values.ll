define void @f(i1 %c) {
  br i1 %c, label %join, label %join
join:
  %r = phi i8 [ 1, %0 ], [ 2, %0 ] ; error: this `phi` has two different values for the predecessor `%0`
  ret void
}

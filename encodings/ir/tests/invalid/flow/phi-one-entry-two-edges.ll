define void @f(i1 %c) {
  br i1 %c, label %join, label %join
join:
  %r = phi i8 [ 1, %0 ] ; error: this `phi` needs one entry for each edge from `%0`: 2, not 1
  ret void
}

define void @f() {
  br label %next
next:
  %r = phi i8 [ 1, %0 ], [ 2, %next ] ; error: this `phi` names `%next`, which is not a predecessor of `%next`
  ret void
}

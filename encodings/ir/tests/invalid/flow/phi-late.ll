define void @f() {
  br label %next
next:
  fence acquire
  %r = phi i8 [ 1, %0 ] ; error: a `phi` must come before all other instructions of its block
  ret void
}

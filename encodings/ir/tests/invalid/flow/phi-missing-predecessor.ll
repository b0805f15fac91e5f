define void @f() {
  br label %loop
loop:
  %r = phi i8 [ 1, %0 ] ; error: this `phi` has no value for the predecessor `%loop`
  br label %loop
}

define void @f() {
  switch i8 0, label %next [ i8 -1, label %next i8 255, label %next ] ; error: this case appears twice
next:
  ret void
}

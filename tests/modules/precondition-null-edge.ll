; expect: incorrect
; The call is on the edge where the pointer is null.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr noundef %p) {
entry:
  %t = icmp eq ptr %p, null
  br i1 %t, label %yes, label %no
yes:
  call void @callee(ptr %p)
  ret void
no:
  ret void
}

; target:
declare void @use(ptr)
define internal void @callee(ptr nonnull %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr noundef %p) {
entry:
  %t = icmp eq ptr %p, null
  br i1 %t, label %yes, label %no
yes:
  call void @callee(ptr %p)
  ret void
no:
  ret void
}

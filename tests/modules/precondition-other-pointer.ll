; expect: incorrect
; Another pointer is tested.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr noundef %p, ptr noundef %q) {
entry:
  %t = icmp ne ptr %p, null
  br i1 %t, label %yes, label %no
yes:
  call void @callee(ptr %q)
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
define void @f(ptr noundef %p, ptr noundef %q) {
entry:
  %t = icmp ne ptr %p, null
  br i1 %t, label %yes, label %no
yes:
  call void @callee(ptr %q)
  ret void
no:
  ret void
}

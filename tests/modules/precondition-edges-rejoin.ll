; expect: incorrect
; The null edge reaches the call too.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr noundef %p) {
entry:
  %t = icmp ne ptr %p, null
  br i1 %t, label %yes, label %no
yes:
  call void @callee(ptr %p)
  ret void
no:
  br label %yes
}

; target:
declare void @use(ptr)
define internal void @callee(ptr nonnull %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr noundef %p) {
entry:
  %t = icmp ne ptr %p, null
  br i1 %t, label %yes, label %no
yes:
  call void @callee(ptr %p)
  ret void
no:
  br label %yes
}

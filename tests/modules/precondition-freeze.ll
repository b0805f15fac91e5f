; expect: incorrect
; A frozen pointer may be null.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr nonnull %p) {
  %x = freeze ptr %p
  call void @callee(ptr %x)
  ret void
}

; target:
declare void @use(ptr)
define internal void @callee(ptr nonnull %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr nonnull %p) {
  %x = freeze ptr %p
  call void @callee(ptr %x)
  ret void
}

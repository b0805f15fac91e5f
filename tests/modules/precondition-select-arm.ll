; expect: incorrect
; One arm may be null.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr nonnull noundef %p, ptr noundef %q, i1 noundef %c) {
  %x = select i1 %c, ptr %p, ptr %q
  call void @callee(ptr %x)
  ret void
}

; target:
declare void @use(ptr)
define internal void @callee(ptr nonnull %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr nonnull noundef %p, ptr noundef %q, i1 noundef %c) {
  %x = select i1 %c, ptr %p, ptr %q
  call void @callee(ptr %x)
  ret void
}

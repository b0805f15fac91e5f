; expect: incorrect
; The phi takes the pointer on the edge where it is null.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr noundef %p) {
entry:
  %s = alloca i8
  %t = icmp eq ptr %p, null
  br i1 %t, label %join, label %other
other:
  br label %join
join:
  %x = phi ptr [ %p, %entry ], [ %s, %other ]
  call void @callee(ptr %x)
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
  %s = alloca i8
  %t = icmp eq ptr %p, null
  br i1 %t, label %join, label %other
other:
  br label %join
join:
  %x = phi ptr [ %p, %entry ], [ %s, %other ]
  call void @callee(ptr %x)
  ret void
}

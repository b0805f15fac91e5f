; expect: incorrect
; The test is of the value that the phi had on the pass before.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr nonnull noundef %p) {
entry:
  br label %loop
loop:
  %x = phi ptr [ %p, %entry ], [ null, %latch ]
  call void @callee(ptr %x)
  %t = icmp ne ptr %x, null
  br i1 %t, label %latch, label %exit
latch:
  br label %loop
exit:
  ret void
}

; target:
declare void @use(ptr)
define internal void @callee(ptr nonnull %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr nonnull noundef %p) {
entry:
  br label %loop
loop:
  %x = phi ptr [ %p, %entry ], [ null, %latch ]
  call void @callee(ptr %x)
  %t = icmp ne ptr %x, null
  br i1 %t, label %latch, label %exit
latch:
  br label %loop
exit:
  ret void
}

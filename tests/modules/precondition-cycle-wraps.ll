; expect: incorrect
; An address without flags may wrap to null.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr nonnull noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %x = phi ptr [ %p, %entry ], [ %next, %loop ]
  %go = phi i1 [ true, %entry ], [ false, %loop ]
  call void @callee(ptr %x)
  %next = getelementptr i8, ptr %x, i64 %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; target:
declare void @use(ptr)
define internal void @callee(ptr nonnull %v) {
  call void @use(ptr %v)
  ret void
}
define void @f(ptr nonnull noundef %p, i64 noundef %n) {
entry:
  br label %loop
loop:
  %x = phi ptr [ %p, %entry ], [ %next, %loop ]
  %go = phi i1 [ true, %entry ], [ false, %loop ]
  call void @callee(ptr %x)
  %next = getelementptr i8, ptr %x, i64 %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

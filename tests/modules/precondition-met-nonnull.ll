; expect: proved
; Null tests, a phi on a tested edge, a cycle of addresses and a select.
declare void @use(ptr)
define internal void @callee(ptr %v) {
  call void @use(ptr %v)
  ret void
}
@g = global i8 0
define void @tested(ptr noundef %p) {
entry:
  %t = icmp ne ptr %p, null
  br i1 %t, label %yes, label %no
yes:
  call void @callee(ptr %p)
  ret void
no:
  ret void
}
define void @merged(ptr noundef %p) {
entry:
  %s = alloca i8
  %t = icmp eq ptr %p, null
  br i1 %t, label %other, label %join
other:
  br label %join
join:
  %x = phi ptr [ %p, %entry ], [ %s, %other ]
  call void @callee(ptr %x)
  ret void
}
define void @walked(ptr nonnull noundef %p) {
entry:
  br label %loop
loop:
  %x = phi ptr [ %p, %entry ], [ %next, %loop ]
  %go = phi i1 [ true, %entry ], [ false, %loop ]
  call void @callee(ptr %x)
  %next = getelementptr inbounds nuw i8, ptr %x, i64 1
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @selected(ptr dereferenceable(1) %p, i1 %c) {
  %x = select i1 %c, ptr %p, ptr @g
  call void @callee(ptr %x)
  ret void
}

; target:
declare void @use(ptr)
define internal void @callee(ptr nonnull %v) {
  call void @use(ptr %v)
  ret void
}
@g = global i8 0
define void @tested(ptr noundef %p) {
entry:
  %t = icmp ne ptr %p, null
  br i1 %t, label %yes, label %no
yes:
  call void @callee(ptr %p)
  ret void
no:
  ret void
}
define void @merged(ptr noundef %p) {
entry:
  %s = alloca i8
  %t = icmp eq ptr %p, null
  br i1 %t, label %other, label %join
other:
  br label %join
join:
  %x = phi ptr [ %p, %entry ], [ %s, %other ]
  call void @callee(ptr %x)
  ret void
}
define void @walked(ptr nonnull noundef %p) {
entry:
  br label %loop
loop:
  %x = phi ptr [ %p, %entry ], [ %next, %loop ]
  %go = phi i1 [ true, %entry ], [ false, %loop ]
  call void @callee(ptr %x)
  %next = getelementptr inbounds nuw i8, ptr %x, i64 1
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @selected(ptr dereferenceable(1) %p, i1 %c) {
  %x = select i1 %c, ptr %p, ptr @g
  call void @callee(ptr %x)
  ret void
}

; A load becomes a phi of what was stored, while the stores stay.
declare void @peek(i32)

; expect: proved
define i32 @src_forwarded(ptr noundef %p, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %v = load i32, ptr %p
  call void @peek(i32 %v)
  %w = add i32 %v, %i
  store i32 %w, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %head
exit:
  ret i32 %v
}

define i32 @tgt_forwarded(ptr noundef %p, i32 noundef %n) {
entry:
  %first = load i32, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %held = phi i32 [ %first, %entry ], [ %w, %head ]
  call void @peek(i32 %held)
  %w = add i32 %held, %i
  store i32 %w, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %head
exit:
  ret i32 %held
}

; The second store may overwrite the first.
; expect: incorrect
define i32 @src_overwritten(ptr noundef %p, ptr noundef %q, i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %v = load i32, ptr %p
  call void @peek(i32 %v)
  %w = add i32 %v, %i
  store i32 %w, ptr %p
  store i32 0, ptr %q
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %head
exit:
  ret i32 %v
}

define i32 @tgt_overwritten(ptr noundef %p, ptr noundef %q, i32 noundef %n) {
entry:
  %first = load i32, ptr %p
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %held = phi i32 [ %first, %entry ], [ %w, %head ]
  call void @peek(i32 %held)
  %w = add i32 %held, %i
  store i32 %w, ptr %p
  store i32 0, ptr %q
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %head
exit:
  ret i32 %held
}

; Loops that keep their shape while what they compute changes.

declare void @use(i8)

; A step may be computed in another way.
; expect: proved
define i32 @src_rewritten(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = mul i32 %i, 2
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}
define i32 @tgt_rewritten(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = shl i32 %i, 1
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}

; The start counts.
; expect: incorrect
define i32 @src_other_start(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = mul i32 %i, 2
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}
define i32 @tgt_other_start(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 3, %entry ], [ %t, %loop ]
  %d = shl i32 %i, 1
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}

; So does the exit test.
; expect: incorrect
define i32 @src_other_exit(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = mul i32 %i, 2
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}
define i32 @tgt_other_exit(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = shl i32 %i, 1
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ule i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}

; So does the iteration whose value leaves the loop.
; expect: incorrect
define i32 @src_previous_value(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = mul i32 %i, 2
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}
define i32 @tgt_previous_value(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = shl i32 %i, 1
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %s
}

; The exit test keeps the counter from wrapping.
; expect: proved
define i32 @src_flag_inferred(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = mul i32 %i, 2
  %t = xor i32 %s, %d
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}
define i32 @tgt_flag_inferred(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %s = phi i32 [ 1, %entry ], [ %t, %loop ]
  %d = shl i32 %i, 1
  %t = xor i32 %s, %d
  %j = add nuw i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %t
}

; Each iteration makes the same call.
; expect: proved
define void @src_calls(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  call void @use(i8 %i)
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_calls(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %k = sub i8 %j, 1
  call void @use(i8 %k)
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; An inner loop is rewritten.
; expect: proved
define i8 @src_nested(i8 noundef %n) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i1, %latch ]
  %s = phi i8 [ 0, %entry ], [ %u, %latch ]
  br label %inner
inner:
  %j = phi i8 [ 0, %outer ], [ %j1, %inner ]
  %t = phi i8 [ %s, %outer ], [ %u, %inner ]
  %d = mul i8 %i, 4
  %u = add i8 %t, %d
  %j1 = add i8 %j, 1
  %c = icmp ult i8 %j1, %n
  br i1 %c, label %inner, label %latch
latch:
  %i1 = add i8 %i, 1
  %e = icmp ult i8 %i1, %n
  br i1 %e, label %outer, label %exit
exit:
  ret i8 %u
}
define i8 @tgt_nested(i8 noundef %n) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i1, %latch ]
  %s = phi i8 [ 0, %entry ], [ %u, %latch ]
  %d = shl i8 %i, 2
  br label %inner
inner:
  %j = phi i8 [ 0, %outer ], [ %j1, %inner ]
  %t = phi i8 [ %s, %outer ], [ %u, %inner ]
  %u = add i8 %t, %d
  %j1 = add i8 %j, 1
  %c = icmp ult i8 %j1, %n
  br i1 %c, label %inner, label %latch
latch:
  %i1 = add i8 %i, 1
  %e = icmp ult i8 %i1, %n
  br i1 %e, label %outer, label %exit
exit:
  ret i8 %u
}

; A search leaves by either exit.
; expect: proved
define i8 @src_two_exits(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %next ]
  %a = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %a
  %z = icmp eq i8 %v, 0
  br i1 %z, label %found, label %next
next:
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %missing
found:
  ret i8 %i
missing:
  ret i8 -1
}
define i8 @tgt_two_exits(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %next ]
  %a = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %a
  %z = icmp ne i8 %v, 0
  br i1 %z, label %next, label %found
next:
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %missing
found:
  ret i8 %i
missing:
  ret i8 -1
}

; Each has its own result.
; expect: incorrect
define i8 @src_exits_confused(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %next ]
  %a = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %a
  %z = icmp eq i8 %v, 0
  br i1 %z, label %found, label %next
next:
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %missing
found:
  ret i8 %i
missing:
  ret i8 -1
}
define i8 @tgt_exits_confused(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %next ]
  %a = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %a
  %z = icmp ne i8 %v, 0
  br i1 %z, label %next, label %found
next:
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %missing
found:
  ret i8 %i
missing:
  ret i8 %i
}

; The next element may be out of bounds.
; expect: incorrect
define i8 @src_read_ahead(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %next ]
  %a = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %a
  %z = icmp eq i8 %v, 0
  br i1 %z, label %found, label %next
next:
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %missing
found:
  ret i8 %i
missing:
  ret i8 -1
}
define i8 @tgt_read_ahead(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %next ]
  %a = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %a
  %z = icmp ne i8 %v, 0
  br i1 %z, label %next, label %found
next:
  %b = getelementptr i8, ptr %a, i8 1
  %w = load i8, ptr %b
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %missing
found:
  ret i8 %i
missing:
  ret i8 -1
}

; Phis take their values together.
; expect: incorrect
define i8 @src_swapped_in_turn(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %a = phi i8 [ 1, %entry ], [ %b, %loop ]
  %b = phi i8 [ 2, %entry ], [ %a, %loop ]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %b
}
define i8 @tgt_swapped_in_turn(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %a = phi i8 [ 1, %entry ], [ %b, %loop ]
  %b = phi i8 [ 2, %entry ], [ %b, %loop ]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %b
}

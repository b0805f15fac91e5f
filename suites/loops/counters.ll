; Induction variables, exit values and loops that fill memory.

declare void @use(i8)

; A counter that does not wrap may be wider.
; expect: proved
define void @src_widened(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %w = sext i32 %i to i64
  %a = getelementptr i8, ptr %p, i64 %w
  store i8 0, ptr %a
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened(ptr %p, i32 noundef %n) {
entry:
  %m = sext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %a = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %a
  %j = add nsw i64 %i, 1
  %c = icmp slt i64 %j, %m
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The bound is signed.
; expect: incorrect
define void @src_widened_unsigned(ptr %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %w = sext i32 %i to i64
  %a = getelementptr i8, ptr %p, i64 %w
  store i8 0, ptr %a
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened_unsigned(ptr %p, i32 noundef %n) {
entry:
  %m = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %a = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %a
  %j = add nsw i64 %i, 1
  %c = icmp slt i64 %j, %m
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A counter with nuw may be wider, although its last value is used.
; expect: proved
define i32 @src_widened_nuw(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add nuw i8 %i, 1
  %c = icmp ne i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %r = zext i8 %j to i32
  ret i32 %r
}
define i32 @tgt_widened_nuw(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %b = trunc i32 %j to i8
  %c = icmp ne i8 %b, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %j
}

; A product becomes a second counter.
; expect: proved
define void @src_reduced(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %m = mul i8 %i, 3
  call void @use(i8 %m)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_reduced(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %m = phi i8 [ 0, %entry ], [ %k, %loop ]
  %k = add i8 %m, 3
  call void @use(i8 %m)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The counter ends at the bound, or at 1.
; expect: proved
define i8 @src_exit_value(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %j
}
define i8 @tgt_exit_value(i8 noundef %n) {
  %r = call i8 @llvm.umax(i8 %n, i8 1)
  ret i8 %r
}

; The body runs once even for 0.
; expect: incorrect
define i8 @src_exit_value_of_zero(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %j
}
define i8 @tgt_exit_value_of_zero(i8 noundef %n) {
  %r = call i8 @llvm.umax(i8 %n, i8 0)
  ret i8 %r
}

; The bound is unsigned.
; expect: incorrect
define i8 @src_exit_value_signed(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %j
}
define i8 @tgt_exit_value_signed(i8 noundef %n) {
  %r = call i8 @llvm.smax(i8 %n, i8 1)
  ret i8 %r
}

; A short loop is followed to its end.
; expect: proved
define i8 @src_fixed_count(i8 noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ %x, %entry ], [ %t, %loop ]
  %t = shl i8 %s, 1
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, 3
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %t
}
define i8 @tgt_fixed_count(i8 noundef %x) {
  %r = shl i8 %x, 3
  ret i8 %r
}

; One iteration is missing.
; expect: incorrect
define i8 @src_fixed_count_short(i8 noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ %x, %entry ], [ %t, %loop ]
  %t = shl i8 %s, 1
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, 3
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %t
}
define i8 @tgt_fixed_count_short(i8 noundef %x) {
  %r = shl i8 %x, 2
  ret i8 %r
}

; A loop that skips bytes is no memset.
; expect: incorrect
define void @src_filled_with_gaps(ptr noundef %p, i64 noundef range(i64 1, 999) %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  store i8 0, ptr %a
  %j = add nuw i64 %i, 2
  %c = icmp ult i64 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_filled_with_gaps(ptr noundef %p, i64 noundef range(i64 1, 999) %n) {
  call void @llvm.memset(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

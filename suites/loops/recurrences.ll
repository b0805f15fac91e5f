; A freeze pushed through a phi that lists a predecessor twice.

declare void @use(i8)
declare i1 @again()

; Each start is frozen and the step loses its flag.
; expect: proved
define void @src_pushed(i8 %k, i8 %x, i8 %y) {
entry:
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  br label %loop
loop:
  %i = phi i8 [ %x, %entry ], [ %x, %entry ], [ %y, %other ], [ %j, %loop ]
  %f = freeze i8 %i
  call void @use(i8 %f)
  %j = add nsw i8 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_pushed(i8 %k, i8 %x, i8 %y) {
entry:
  %fx = freeze i8 %x
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  %fy = freeze i8 %y
  br label %loop
loop:
  %i = phi i8 [ %fx, %entry ], [ %fx, %entry ], [ %fy, %other ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The repeated start is not frozen.
; expect: incorrect
define void @src_repeated_start_missed(i8 %k, i8 %x, i8 %y) {
entry:
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  br label %loop
loop:
  %i = phi i8 [ %x, %entry ], [ %x, %entry ], [ %y, %other ], [ %j, %loop ]
  %f = freeze i8 %i
  call void @use(i8 %f)
  %j = add nsw i8 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_repeated_start_missed(i8 %k, i8 %x, i8 %y) {
entry:
  %fx = freeze i8 %x
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  %fy = freeze i8 %y
  br label %loop
loop:
  %i = phi i8 [ %x, %entry ], [ %x, %entry ], [ %fy, %other ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The other start is not frozen.
; expect: incorrect
define void @src_other_start_missed(i8 %k, i8 %x, i8 %y) {
entry:
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  br label %loop
loop:
  %i = phi i8 [ %x, %entry ], [ %x, %entry ], [ %y, %other ], [ %j, %loop ]
  %f = freeze i8 %i
  call void @use(i8 %f)
  %j = add nsw i8 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_other_start_missed(i8 %k, i8 %x, i8 %y) {
entry:
  %fx = freeze i8 %x
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  %fy = freeze i8 %y
  br label %loop
loop:
  %i = phi i8 [ %fx, %entry ], [ %fx, %entry ], [ %y, %other ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The step keeps its flag.
; expect: incorrect
define void @src_flag_kept(i8 %k, i8 %x, i8 %y) {
entry:
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  br label %loop
loop:
  %i = phi i8 [ %x, %entry ], [ %x, %entry ], [ %y, %other ], [ %j, %loop ]
  %f = freeze i8 %i
  call void @use(i8 %f)
  %j = add nsw i8 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_flag_kept(i8 %k, i8 %x, i8 %y) {
entry:
  %fx = freeze i8 %x
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  %fy = freeze i8 %y
  br label %loop
loop:
  %i = phi i8 [ %fx, %entry ], [ %fx, %entry ], [ %fy, %other ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add nsw i8 %i, 1
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The step is a value that may be poison.
; expect: incorrect
define void @src_step_missed(i8 %k, i8 %x, i8 %y) {
entry:
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  br label %loop
loop:
  %i = phi i8 [ %x, %entry ], [ %x, %entry ], [ %y, %other ], [ %j, %loop ]
  %f = freeze i8 %i
  call void @use(i8 %f)
  %j = add nsw i8 %i, %y
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_step_missed(i8 %k, i8 %x, i8 %y) {
entry:
  %fx = freeze i8 %x
  switch i8 %k, label %other [ i8 0, label %loop i8 1, label %loop ]
other:
  %fy = freeze i8 %y
  br label %loop
loop:
  %i = phi i8 [ %fx, %entry ], [ %fx, %entry ], [ %fy, %other ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, %y
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A value that is partly undef stays so from one iteration to the next.
; expect: incorrect
define i8 @src_undef_carried(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %t = and i8 undef, 1
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %r = shl i8 %s, 1
  ret i8 %r
}
define i8 @tgt_undef_carried(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %t = and i8 undef, 1
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %r = add i8 %s, %s
  ret i8 %r
}

; A frozen one does not.
; expect: proved
define i8 @src_frozen_carried(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %t = freeze i8 undef
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %r = shl i8 %s, 1
  ret i8 %r
}
define i8 @tgt_frozen_carried(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %t = freeze i8 undef
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %r = add i8 %s, %s
  ret i8 %r
}

; Loops that may not end.

@g = global i32 0
declare void @unknown()

; A loop that ends and does nothing may go.
; expect: proved
define void @src_deleted(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp ne i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_deleted(i8 noundef %n) {
  ret void
}

; With a step of 2 it may never end.
; expect: incorrect
define void @src_may_spin(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 2
  %c = icmp ne i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_may_spin(i8 noundef %n) {
  ret void
}

; mustprogress makes that UB.
; expect: proved
define void @src_function_progresses(i8 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 2
  %c = icmp ne i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_function_progresses(i8 noundef %n) mustprogress {
  ret void
}

; So does willreturn.
; expect: proved
define void @src_function_returns(i8 noundef %n) willreturn {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 2
  %c = icmp ne i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_function_returns(i8 noundef %n) willreturn {
  ret void
}

; So does the loop's metadata.
; expect: proved
define void @src_loop_progresses(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 2
  %c = icmp ne i8 %j, %n
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_loop_progresses(i8 noundef %n) {
  ret void
}

; The target may not hang instead.
; expect: incorrect
define void @src_hang_invented(i8 noundef %n) {
  ret void
}
define void @tgt_hang_invented(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 2
  %c = icmp ne i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; It may not claim progress.
; expect: incorrect
define void @src_progress_invented(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_progress_invented(i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; It may drop the claim.
; expect: proved
define void @src_progress_dropped(i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_progress_dropped(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; It may not claim to return.
; expect: incorrect
define void @src_willreturn_invented(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_willreturn_invented(i1 noundef %c) willreturn {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Nor may its loop.
; expect: incorrect
define void @src_metadata_invented(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_metadata_invented(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; A volatile access is progress.
; expect: incorrect
define void @src_volatile_progress(i1 noundef %c) mustprogress {
entry:
  br label %loop
loop:
  %v = load volatile i8, ptr @g
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_volatile_progress(i1 noundef %c) {
entry:
  br label %loop
loop:
  br label %exit
exit:
  ret void
}

; UB may not rise above a loop that may spin.
; expect: incorrect
define i8 @src_trap_above_spin(i1 noundef %c, i8 %x) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  %q = udiv i8 1, %x
  ret i8 %q
}
define i8 @tgt_trap_above_spin(i1 noundef %c, i8 %x) {
entry:
  %q = udiv i8 1, %x
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %q
}

; It may above one that must end.
; expect: proved
define i8 @src_trap_above_progress(i1 noundef %c, i8 %x) mustprogress {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  %q = udiv i8 1, %x
  ret i8 %q
}
define i8 @tgt_trap_above_progress(i1 noundef %c, i8 %x) mustprogress {
entry:
  %q = udiv i8 1, %x
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %q
}

; Nor may a call.
; expect: incorrect
define i8 @src_call_above_spin(i1 noundef %c, i8 %x) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  call void @unknown()
  ret i8 0
}
define i8 @tgt_call_above_spin(i1 noundef %c, i8 %x) {
entry:
  call void @unknown()
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret i8 0
}

; One loop's metadata does not cover the next loop.
; expect: incorrect
define void @src_inner_spins(i1 noundef %c) {
entry:
  br label %first
first:
  br i1 false, label %first, label %second, !llvm.loop !0
second:
  br i1 %c, label %second, label %exit
exit:
  ret void
}
define void @tgt_inner_spins(i1 noundef %c) {
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

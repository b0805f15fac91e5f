; Loops that never end for some inputs, although no state comes round again within any bound.

declare void @g()
declare void @returns() willreturn nounwind

; An even counter never equals an odd bound.
; expect: incorrect, loops for ever
define void @src_deleted(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_deleted(i32 noundef %n) {
  ret void
}

; expect: incorrect, loops for ever
define void @src_added(i32 noundef %n) {
  ret void
}
define void @tgt_added(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, -12
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; expect: proved
define void @src_deleted_with_progress(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_deleted_with_progress(i32 noundef %n) {
  ret void
}

; No counter exceeds the largest number.
; expect: incorrect, loops for ever
define void @src_inclusive_bound(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %c = icmp sle i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_inclusive_bound(i32 noundef %n) {
  ret void
}

; expect: incorrect, loops for ever
define void @src_bound_skipped(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 4
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_bound_skipped(i32 noundef %n) {
  ret void
}

; The counter overflows, so the source has UB and does not spin.
; expect: proved
define void @src_overflow_ends_it(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add nsw i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_overflow_ends_it(i32 noundef %n) {
  ret void
}

; An odd stride comes to every number.
; expect: bounded
define void @src_odd_stride(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 3
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_odd_stride(i32 noundef %n) {
  ret void
}

; expect: incorrect, loops for ever
define void @src_steady_test(i32 noundef %n) {
  ret void
}
define void @tgt_steady_test(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %c = icmp eq i32 %n, 5
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; expect: incorrect, loops for ever
define void @src_storing(i32 noundef %n) {
entry:
  %a = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  store i32 %i, ptr %a
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_storing(i32 noundef %n) {
  ret void
}

; expect: incorrect, calls @g
define void @src_call_hoisted(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  call void @g()
  ret void
}
define void @tgt_call_hoisted(i32 noundef %n) {
entry:
  call void @g()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; expect: incorrect, undefined behaviour
define i32 @src_division_hoisted(i32 noundef %n, i32 noundef %d) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %r = udiv i32 1, %d
  ret i32 %r
}
define i32 @tgt_division_hoisted(i32 noundef %n, i32 noundef %d) {
entry:
  %r = udiv i32 1, %d
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %r
}

; Calls are progress, and yet the function does not return.
; expect: incorrect, willreturn
define void @src_willreturn_added(i32 noundef %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @returns()
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_willreturn_added(i32 noundef %n) mustprogress willreturn {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  call void @returns()
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; expect: incorrect, must make progress
define void @src_inner_marked(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i2, %latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %outer ], [ %k2, %inner ]
  %k2 = add i32 %k, 2
  %c = icmp ne i32 %k2, %m
  br i1 %c, label %inner, label %latch
latch:
  %i2 = add i32 %i, 1
  %d = icmp ult i32 %i2, %n
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define void @tgt_inner_marked(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i2, %latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %outer ], [ %k2, %inner ]
  %k2 = add i32 %k, 2
  %c = icmp ne i32 %k2, %m
  br i1 %c, label %inner, label %latch, !llvm.loop !0
latch:
  %i2 = add i32 %i, 1
  %d = icmp ult i32 %i2, %n
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

; expect: proved
define void @src_split_into_nest(i32 noundef %n, i32 noundef %m) {
entry:
  br label %inner
inner:
  %i = phi i32 [ 0, %entry ], [ %i, %inner ], [ %i2, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k2, %inner ], [ 0, %latch ]
  %k2 = add i32 %k, 2
  %c = icmp ne i32 %k2, %m
  br i1 %c, label %inner, label %latch
latch:
  %i2 = add i32 %i, 1
  %d = icmp ult i32 %i2, %n
  br i1 %d, label %inner, label %exit
exit:
  ret void
}
define void @tgt_split_into_nest(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i2, %latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %outer ], [ %k2, %inner ]
  %k2 = add i32 %k, 2
  %c = icmp ne i32 %k2, %m
  br i1 %c, label %inner, label %latch
latch:
  %i2 = add i32 %i, 1
  %d = icmp ult i32 %i2, %n
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

; expect: incorrect, must make progress
define void @src_split_and_marked(i32 noundef %n, i32 noundef %m) {
entry:
  br label %inner
inner:
  %i = phi i32 [ 0, %entry ], [ %i, %inner ], [ %i2, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k2, %inner ], [ 0, %latch ]
  %k2 = add i32 %k, 2
  %c = icmp ne i32 %k2, %m
  br i1 %c, label %inner, label %latch
latch:
  %i2 = add i32 %i, 1
  %d = icmp ult i32 %i2, %n
  br i1 %d, label %inner, label %exit
exit:
  ret void
}
define void @tgt_split_and_marked(i32 noundef %n, i32 noundef %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i2, %latch ]
  br label %inner
inner:
  %k = phi i32 [ 0, %outer ], [ %k2, %inner ]
  %k2 = add i32 %k, 2
  %c = icmp ne i32 %k2, %m
  br i1 %c, label %inner, label %latch, !llvm.loop !0
latch:
  %i2 = add i32 %i, 1
  %d = icmp ult i32 %i2, %n
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

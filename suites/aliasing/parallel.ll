; The marked accesses of a parallel loop do not depend on other iterations.

; So they may be made together.
; expect: proved
define void @src_used(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b, !llvm.access.group !0
  %c = icmp eq i64 %j, 2
  br i1 %c, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}
define void @tgt_used(ptr noundef %p, ptr noundef %q) {
  %v = load <2 x i8>, ptr %p, align 1
  store <2 x i8> %v, ptr %q, align 1
  ret void
}

; Not if one is left out.
; expect: incorrect
define void @src_store_unmarked(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b
  %c = icmp eq i64 %j, 2
  br i1 %c, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}
define void @tgt_store_unmarked(ptr noundef %p, ptr noundef %q) {
  %v = load <2 x i8>, ptr %p, align 1
  store <2 x i8> %v, ptr %q, align 1
  ret void
}

; Or the loop does not list the group.
; expect: incorrect
define void @src_loop_unmarked(ptr noundef %p, ptr noundef %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b, !llvm.access.group !0
  %c = icmp eq i64 %j, 2
  br i1 %c, label %exit, label %loop
exit:
  ret void
}
define void @tgt_loop_unmarked(ptr noundef %p, ptr noundef %q) {
  %v = load <2 x i8>, ptr %p, align 1
  store <2 x i8> %v, ptr %q, align 1
  ret void
}

; The target may keep the claim, for any trip count.
; expect: proved
define void @src_kept(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b, !llvm.access.group !0
  %c = icmp eq i64 %j, %n
  br i1 %c, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}
define void @tgt_kept(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b, !llvm.access.group !0
  %c = icmp eq i64 %n, %j
  br i1 %c, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}

; It may not list the group.
; expect: incorrect
define void @src_loop_marked(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b, !llvm.access.group !0
  %c = icmp eq i64 %j, %n
  br i1 %c, label %exit, label %loop
exit:
  ret void
}
define void @tgt_loop_marked(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b, !llvm.access.group !0
  %c = icmp eq i64 %j, %n
  br i1 %c, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}

; Nor add an access to it.
; expect: incorrect
define void @src_store_marked(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b
  %c = icmp eq i64 %j, %n
  br i1 %c, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}
define void @tgt_store_marked(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b, !llvm.access.group !0
  %c = icmp eq i64 %j, %n
  br i1 %c, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}

; The older metadata names the loop.
; expect: incorrect
define void @src_old_form(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a
  store i8 %v, ptr %b
  %c = icmp eq i64 %j, %n
  br i1 %c, label %exit, label %loop, !llvm.loop !3
exit:
  ret void
}
define void @tgt_old_form(ptr noundef %p, ptr noundef %q, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %j = add i64 %i, 1
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.mem.parallel_loop_access !3
  store i8 %v, ptr %b, !llvm.mem.parallel_loop_access !3
  %c = icmp eq i64 %j, %n
  br i1 %c, label %exit, label %loop, !llvm.loop !3
exit:
  ret void
}

; A hint lets the vectoriser reorder a reduction.
; expect: unknown, forced vectorisation
define half @src_forced(half noundef %x, <2 x half> noundef %v) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi half [ %x, %entry ], [ %t, %loop ]
  %e = extractelement <2 x half> %v, i64 %i
  %t = fadd half %s, %e
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, 2
  br i1 %c, label %exit, label %loop, !llvm.loop !4
exit:
  ret half %t
}
define half @tgt_forced(half noundef %x, <2 x half> noundef %v) {
  %w = shufflevector <2 x half> %v, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %t = call half @llvm.vector.reduce.fadd(half %x, <2 x half> %w)
  ret half %t
}

; Without one it may not.
; expect: incorrect
define half @src_not_forced(half noundef %x, <2 x half> noundef %v) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi half [ %x, %entry ], [ %t, %loop ]
  %e = extractelement <2 x half> %v, i64 %i
  %t = fadd half %s, %e
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, 2
  br i1 %c, label %exit, label %loop
exit:
  ret half %t
}
define half @tgt_not_forced(half noundef %x, <2 x half> noundef %v) {
  %w = shufflevector <2 x half> %v, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  %t = call half @llvm.vector.reduce.fadd(half %x, <2 x half> %w)
  ret half %t
}

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
!3 = distinct !{!3}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.vectorize.enable", i1 true}

; Idle loops that are deleted, loops that never repeat, and the low bits of a phi that is shifted.

declare void @act()
declare void @use(i8)
declare i1 @more()

; expect: proved
define void @src_idle(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_idle(i8 noundef %n) {
entry:
  call void @act()
  ret void
}

; expect: proved
define void @src_idle_in_marked_function(i8 noundef %n) mustprogress {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @tgt_idle_in_marked_function(i8 noundef %n) mustprogress {
entry:
  call void @act()
  ret void
}

; The source spins for an odd %n.
; expect: incorrect
define void @src_unmarked(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !3
exit:
  ret void
}
define void @tgt_unmarked(i8 noundef %n) {
entry:
  call void @act()
  ret void
}

; The store is lost.
; expect: incorrect
define void @src_stores(i8 noundef %n, ptr %p) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  store i8 %i, ptr %p
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_stores(i8 noundef %n, ptr %p) {
entry:
  call void @act()
  ret void
}

; The volatile load is lost.
; expect: incorrect
define void @src_volatile_load(i8 noundef %n, ptr %p) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %v = load volatile i8, ptr %p
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_volatile_load(i8 noundef %n, ptr %p) {
entry:
  call void @act()
  ret void
}

; The count is used after the loop.
; expect: incorrect
define i8 @src_value_used(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  ret i8 %i
}
define i8 @tgt_value_used(i8 noundef %n) {
entry:
  call void @act()
  ret i8 0
}

; The count reaches a phi after the loop.
; expect: incorrect
define i8 @src_value_in_phi(i8 noundef %n, i1 noundef %c) {
entry:
  call void @act()
  br i1 %c, label %loop, label %exit
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  %r = phi i8 [ 0, %entry ], [ %i, %loop ]
  ret i8 %r
}
define i8 @tgt_value_in_phi(i8 noundef %n, i1 noundef %c) {
entry:
  call void @act()
  ret i8 0
}

; Only the target has the loop, which is UB for an odd %n.
; expect: incorrect
define void @src_target_gains_idle(i8 noundef %n, ptr %p) {
entry:
  call void @act()
  store i8 0, ptr %p
  ret void
}
define void @tgt_target_gains_idle(i8 noundef %n, ptr %p) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  store i8 0, ptr %p
  ret void
}

; The loop chooses between two exits.
; expect: incorrect
define void @src_two_exits(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %left = sub i8 %n, %i
  switch i8 %left, label %loop [ i8 0, label %exit i8 -1, label %other ], !llvm.loop !0
other:
  call void @act()
  ret void
exit:
  ret void
}
define void @tgt_two_exits(i8 noundef %n) {
entry:
  ret void
}

; Only the inner loop must end.
; expect: incorrect
define void @src_outer_spins(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch, !llvm.loop !0
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define void @tgt_outer_spins(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  ret void
}

; Only the first loop must end.
; expect: incorrect
define void @src_second_spins(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  br label %first
first:
  br i1 %c, label %first, label %second, !llvm.loop !0
second:
  br i1 %d, label %second, label %exit
exit:
  ret void
}
define void @tgt_second_spins(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  ret void
}

; One of two latches is marked.
; expect: incorrect
define void @src_one_latch_marked(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  br label %loop
loop:
  br i1 %c, label %loop, label %latch, !llvm.loop !0
latch:
  br i1 %d, label %loop, label %exit
exit:
  ret void
}
define void @tgt_one_latch_marked(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  ret void
}

; expect: proved
define void @src_idle_in_outer(i1 noundef %c) {
entry:
  br label %outer
outer:
  call void @act()
  br label %inner
inner:
  br i1 %c, label %inner, label %latch, !llvm.loop !0
latch:
  %go = call i1 @more()
  br i1 %go, label %outer, label %exit
exit:
  ret void
}
define void @tgt_idle_in_outer(i1 noundef %c) {
entry:
  br label %outer
outer:
  call void @act()
  %go = call i1 @more()
  br i1 %go, label %outer, label %exit
exit:
  ret void
}

; expect: proved
define void @src_never_repeats() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  br i1 false, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_never_repeats() {
entry:
  call void @use(i8 0)
  ret void
}

; As IndVarSimplify leaves it.
; expect: proved
define void @src_exit_made_constant(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_exit_made_constant(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  br i1 false, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; The source spins for an odd %n.
; expect: incorrect
define void @src_unmarked_exit_made_constant(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unmarked_exit_made_constant(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  br i1 false, label %loop, label %exit
exit:
  ret void
}

; The target never leaves.
; expect: incorrect
define void @src_exit_made_impossible(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %go = icmp ne i8 %next, %n
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_exit_made_impossible(i8 noundef %n) {
entry:
  call void @act()
  br label %loop
loop:
  br i1 true, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; It is the exit that is never taken.
; expect: incorrect
define void @src_always_repeats() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  br i1 true, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_always_repeats() {
entry:
  call void @use(i8 0)
  ret void
}

; The target branches on poison.
; expect: incorrect
define void @src_branch_on_poison() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  br i1 false, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_branch_on_poison() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  br i1 poison, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; The phi has its first value.
; expect: incorrect
define void @src_value_of_dead_edge() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ 1, %loop ]
  call void @use(i8 %i)
  %next = add i8 %i, 1
  br i1 false, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_value_of_dead_edge() {
entry:
  call void @use(i8 1)
  ret void
}

; The mark of the inner loop says nothing of the outer one.
; expect: incorrect
define void @src_mark_left_behind(i1 noundef %c) {
entry:
  call void @act()
  br label %outer
outer:
  br label %inner
inner:
  br i1 false, label %inner, label %latch, !llvm.loop !0
latch:
  br i1 %c, label %outer, label %exit
exit:
  ret void
}
define void @tgt_mark_left_behind(i1 noundef %c) {
entry:
  call void @act()
  ret void
}

; Nor does it where the latch only forwards.
; expect: incorrect
define void @src_mark_left_before_latch(i1 noundef %c) {
entry:
  call void @act()
  br label %outer
outer:
  br i1 %c, label %inner, label %exit
inner:
  br i1 false, label %inner, label %latch, !llvm.loop !0
latch:
  br label %outer
exit:
  ret void
}
define void @tgt_mark_left_before_latch(i1 noundef %c) {
entry:
  call void @act()
  br label %outer
outer:
  br i1 %c, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

; expect: proved
define void @src_shifted() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ]
  %set = or i8 %bits, 1
  call void @use(i8 %set)
  %next = shl i8 %set, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @tgt_shifted() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ]
  %set = or disjoint i8 %bits, 1
  call void @use(i8 %set)
  %next = shl i8 %set, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; expect: proved
define void @src_shifted_by_two() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 4, %entry ], [ %next, %loop ]
  %set = or i8 %bits, 3
  call void @use(i8 %set)
  %next = shl i8 %set, 2
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @tgt_shifted_by_two() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 4, %entry ], [ %next, %loop ]
  %set = or disjoint i8 %bits, 3
  call void @use(i8 %set)
  %next = shl i8 %set, 2
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The first value has the bit.
; expect: incorrect
define void @src_shifted_from_odd() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 1, %entry ], [ %next, %loop ]
  %set = or i8 %bits, 1
  call void @use(i8 %set)
  %next = shl i8 %set, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @tgt_shifted_from_odd() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 1, %entry ], [ %next, %loop ]
  %set = or disjoint i8 %bits, 1
  call void @use(i8 %set)
  %next = shl i8 %set, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; Only one bit is clear.
; expect: incorrect
define void @src_shifted_too_little() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ]
  %set = or i8 %bits, 3
  call void @use(i8 %set)
  %next = shl i8 %set, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @tgt_shifted_too_little() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ]
  %set = or disjoint i8 %bits, 3
  call void @use(i8 %set)
  %next = shl i8 %set, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The shift may be by 0.
; expect: incorrect
define void @src_shifted_by_variable(i8 noundef %n) {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ]
  %set = or i8 %bits, 1
  call void @use(i8 %set)
  %next = shl i8 %set, %n
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @tgt_shifted_by_variable(i8 noundef %n) {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ]
  %set = or disjoint i8 %bits, 1
  call void @use(i8 %set)
  %next = shl i8 %set, %n
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The other latch does not shift.
; expect: incorrect
define void @src_shifted_on_one_edge() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ], [ %set, %latch ]
  %set = or i8 %bits, 1
  call void @use(i8 %set)
  %next = shl i8 %set, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_shifted_on_one_edge() {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ], [ %set, %latch ]
  %set = or disjoint i8 %bits, 1
  call void @use(i8 %set)
  %next = shl i8 %set, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %latch
latch:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Shifted poison may be frozen to an odd number.
; expect: incorrect
define void @src_shifted_poison(i8 %x) {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ]
  %f = freeze i8 %bits
  %low = and i8 %f, 1
  call void @use(i8 0)
  %next = shl i8 %x, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}
define void @tgt_shifted_poison(i8 %x) {
entry:
  br label %loop
loop:
  %bits = phi i8 [ 0, %entry ], [ %next, %loop ]
  %f = freeze i8 %bits
  %low = and i8 %f, 1
  call void @use(i8 %low)
  %next = shl i8 %x, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %exit
exit:
  ret void
}

; The latch that is never taken has no mark, so the loop need not end.
; expect: incorrect
define void @src_unmarked_dead_latch(i1 noundef %c) {
entry:
  call void @act()
  br label %loop
loop:
  br i1 false, label %loop, label %latch
latch:
  br i1 %c, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_unmarked_dead_latch(i1 noundef %c) {
entry:
  call void @act()
  ret void
}

; The mark of the inner loop says nothing of the cycle around it.
; expect: incorrect
define void @src_irreducible_around_dead_latch(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  call void @act()
  br i1 %d, label %b, label %a
a:
  br i1 %c, label %b, label %exit
b:
  br label %inner
inner:
  br i1 false, label %inner, label %latch, !llvm.loop !0
latch:
  br label %a
exit:
  ret void
}
define void @tgt_irreducible_around_dead_latch(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  call void @act()
  br i1 %d, label %b, label %a
a:
  br i1 %c, label %b, label %exit
b:
  br label %inner
inner:
  br i1 false, label %inner, label %latch, !llvm.loop !0
latch:
  br label %a, !llvm.loop !2
exit:
  ret void
}

; Nor does it where the inner loop may repeat.
; expect: incorrect
define void @src_irreducible_around_loop(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  call void @act()
  br i1 %d, label %b, label %a
a:
  br i1 %c, label %b, label %exit
b:
  br label %inner
inner:
  br i1 %e, label %inner, label %latch, !llvm.loop !0
latch:
  br label %a
exit:
  ret void
}
define void @tgt_irreducible_around_loop(i1 noundef %c, i1 noundef %d, i1 noundef %e) {
entry:
  call void @act()
  br i1 %d, label %b, label %a
a:
  br i1 %c, label %b, label %exit
b:
  br label %inner
inner:
  br i1 %e, label %inner, label %latch, !llvm.loop !0
latch:
  br label %a, !llvm.loop !2
exit:
  ret void
}

; The inner loop gains a mark, which the unmarked latch around it does not cancel.
; expect: incorrect
define void @src_under_irreducible_header(i1 noundef %c, i1 noundef %d, i1 noundef %e, i1 noundef %g) {
entry:
  call void @act()
  br i1 %d, label %latch, label %head
head:
  br label %inner
inner:
  br i1 %e, label %inner, label %latch
latch:
  br i1 %c, label %head, label %exit
exit:
  ret void
}
define void @tgt_under_irreducible_header(i1 noundef %c, i1 noundef %d, i1 noundef %e, i1 noundef %g) {
entry:
  call void @act()
  br i1 %d, label %latch, label %head
head:
  br label %inner
inner:
  br i1 %e, label %inner, label %latch, !llvm.loop !0
latch:
  br i1 %c, label %head, label %exit
exit:
  ret void
}

; The mark of the outer loop says nothing of the cycle within it.
; expect: incorrect
define void @src_irreducible_within_marked(i1 noundef %c, i1 noundef %d, i1 noundef %e, i1 noundef %g) {
entry:
  call void @act()
  br label %head
head:
  br i1 %g, label %go, label %exit
go:
  br i1 %d, label %b, label %a
a:
  br i1 %e, label %b, label %exit
b:
  br i1 %c, label %a, label %latch
latch:
  br label %head, !llvm.loop !0
exit:
  ret void
}
define void @tgt_irreducible_within_marked(i1 noundef %c, i1 noundef %d, i1 noundef %e, i1 noundef %g) {
entry:
  call void @act()
  br label %head
head:
  br i1 %g, label %go, label %exit
go:
  br i1 %d, label %b, label %a
a:
  br i1 %e, label %b, label %exit
b:
  br i1 %c, label %a, label %latch, !llvm.loop !2
latch:
  br label %head, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !1}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.disable"}

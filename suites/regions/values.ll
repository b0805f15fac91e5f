; Values that cross from one region of a function to another.
; `cargo test -p refines-check regions` also checks each of these pairs region by region.

declare i1 @more()
declare void @act()
declare void @other()
declare i32 @personality(...)
@kind = external constant ptr
@other_kind = external constant ptr

; expect: proved
define i8 @src_lcssa() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}
define i8 @tgt_lcssa() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  %last = phi i8 [ %next, %loop ]
  ret i8 %last
}

; expect: incorrect
define i8 @src_lcssa_of_previous() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %next
}
define i8 @tgt_lcssa_of_previous() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  %last = phi i8 [ %i, %loop ]
  ret i8 %last
}

; expect: proved
define i8 @src_forwarded(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @act()
  br label %join
right:
  call void @other()
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ %y, %right ]
  ret i8 %r
}
define i8 @tgt_forwarded(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @act()
  br label %via
right:
  call void @other()
  br label %via
via:
  %v = phi i8 [ %x, %left ], [ %y, %right ]
  br label %join
join:
  %r = phi i8 [ %v, %via ]
  ret i8 %r
}

; expect: incorrect
define i8 @src_phi_swapped(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @act()
  br label %join
right:
  call void @other()
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ %y, %right ]
  ret i8 %r
}
define i8 @tgt_phi_swapped(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @act()
  br label %join
right:
  call void @other()
  br label %join
join:
  %r = phi i8 [ %y, %left ], [ %x, %right ]
  ret i8 %r
}

; expect: proved
define i8 @src_branch_inverted(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @act()
  br label %join
right:
  call void @other()
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ %y, %right ]
  ret i8 %r
}
define i8 @tgt_branch_inverted(i1 %c, i8 %x, i8 %y) {
entry:
  %not = xor i1 %c, true
  br i1 %not, label %right, label %left
left:
  call void @act()
  br label %join
right:
  call void @other()
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ %y, %right ]
  ret i8 %r
}

; expect: incorrect
define i8 @src_branch_swapped(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @act()
  br label %join
right:
  call void @other()
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ %y, %right ]
  ret i8 %r
}
define i8 @tgt_branch_swapped(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %right, label %left
left:
  call void @act()
  br label %join
right:
  call void @other()
  br label %join
join:
  %r = phi i8 [ %x, %left ], [ %y, %right ]
  ret i8 %r
}

; expect: proved
define i8 @src_flag_from_branch(i8 noundef %x) {
entry:
  %c = icmp ult i8 %x, 100
  br i1 %c, label %then, label %else
then:
  %r = add i8 %x, 100
  ret i8 %r
else:
  ret i8 0
}
define i8 @tgt_flag_from_branch(i8 noundef %x) {
entry:
  %c = icmp ult i8 %x, 100
  br i1 %c, label %then, label %else
then:
  %r = add nuw i8 %x, 100
  ret i8 %r
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_flag_from_branch_not_taken(i8 noundef %x) {
entry:
  %c = icmp ult i8 %x, 100
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %else
else:
  %r = add i8 %x, 100
  ret i8 %r
}
define i8 @tgt_flag_from_branch_not_taken(i8 noundef %x) {
entry:
  %c = icmp ult i8 %x, 100
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %else
else:
  %r = add nuw i8 %x, 100
  ret i8 %r
}

; expect: incorrect
define i8 @src_flag_on_earlier_value(i1 %c, i8 %x) {
entry:
  %r = add i8 %x, 100
  br i1 %c, label %then, label %else
then:
  ret i8 %r
else:
  ret i8 0
}
define i8 @tgt_flag_on_earlier_value(i1 %c, i8 %x) {
entry:
  %r = add nuw i8 %x, 100
  br i1 %c, label %then, label %else
then:
  ret i8 %r
else:
  ret i8 0
}

; expect: proved
define i8 @src_sunk(i1 %c, i8 %x) {
entry:
  %r = mul i8 %x, 2
  br i1 %c, label %then, label %else
then:
  ret i8 %r
else:
  ret i8 0
}
define i8 @tgt_sunk(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  %r = shl i8 %x, 1
  ret i8 %r
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_division_hoisted(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  %r = sdiv i8 %x, -1
  ret i8 %r
else:
  ret i8 0
}
define i8 @tgt_division_hoisted(i1 %c, i8 %x) {
entry:
  %r = sdiv i8 %x, -1
  br i1 %c, label %then, label %else
then:
  ret i8 %r
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_freeze_repeated(i1 %c, i8 %x) {
entry:
  %f = freeze i8 %x
  br i1 %c, label %then, label %else
then:
  %r = sub i8 %f, %f
  ret i8 %r
else:
  ret i8 0
}
define i8 @tgt_freeze_repeated(i1 %c, i8 %x) {
entry:
  %f = freeze i8 %x
  br i1 %c, label %then, label %else
then:
  %g = freeze i8 %x
  %r = sub i8 %f, %g
  ret i8 %r
else:
  ret i8 0
}

; The branch would be UB if %v were wholly undef.
; expect: incorrect
define i8 @src_partly_undef_value(i1 %c) {
entry:
  %low = and i8 undef, 1
  br i1 %c, label %test, label %call
call:
  call void @act()
  br label %test
test:
  %v = phi i8 [ %low, %entry ], [ 0, %call ]
  %small = icmp ult i8 %v, 2
  br i1 %small, label %double, label %never
double:
  %r = mul i8 %v, 2
  ret i8 %r
never:
  unreachable
}
define i8 @tgt_partly_undef_value(i1 %c) {
entry:
  %low = and i8 undef, 1
  br i1 %c, label %test, label %call
call:
  call void @act()
  br label %test
test:
  %v = phi i8 [ %low, %entry ], [ 0, %call ]
  %small = icmp ult i8 %v, 2
  br i1 %small, label %double, label %never
double:
  %r = add i8 %v, %v
  ret i8 %r
never:
  unreachable
}

; expect: incorrect
define i8 @src_partly_undef_byte(i1 %c, ptr %p) {
entry:
  %low = and i8 undef, 1
  store i8 %low, ptr %p
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %p
  %high = lshr i8 %v, 1
  switch i8 %high, label %else []
else:
  ret i8 0
}
define i8 @tgt_partly_undef_byte(i1 %c, ptr %p) {
entry:
  %low = and i8 undef, 1
  store i8 %low, ptr %p
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %p
  %high = lshr i8 %v, 1
  switch i8 %v, label %else []
else:
  ret i8 0
}

; expect: proved
define i8 @src_load_forwarded(i1 %c, ptr %p) {
entry:
  %a = load i8, ptr %p
  br i1 %c, label %then, label %else
then:
  %b = load i8, ptr %p
  ret i8 %b
else:
  ret i8 %a
}
define i8 @tgt_load_forwarded(i1 %c, ptr %p) {
entry:
  %a = load i8, ptr %p
  br i1 %c, label %then, label %else
then:
  ret i8 %a
else:
  ret i8 %a
}

; expect: incorrect
define i8 @src_load_forwarded_past_call(i1 %c, ptr %p) {
entry:
  %a = load i8, ptr %p
  call void @act()
  br i1 %c, label %then, label %else
then:
  %b = load i8, ptr %p
  ret i8 %b
else:
  ret i8 %a
}
define i8 @tgt_load_forwarded_past_call(i1 %c, ptr %p) {
entry:
  %a = load i8, ptr %p
  call void @act()
  br i1 %c, label %then, label %else
then:
  ret i8 %a
else:
  ret i8 %a
}

; Only %a is poison outside the range.
; expect: incorrect
define i8 @src_range_of_another_load(i1 %c, ptr %p, ptr %q) {
entry:
  %a = load i8, ptr %p, !range !0
  %b = load i8, ptr %p
  br i1 %c, label %then, label %else
then:
  store i8 %a, ptr %q
  ret i8 %b
else:
  ret i8 0
}
define i8 @tgt_range_of_another_load(i1 %c, ptr %p, ptr %q) {
entry:
  %b = load i8, ptr %p
  br i1 %c, label %then, label %else
then:
  store i8 %b, ptr %q
  %r = and i8 %b, 1
  ret i8 %r
else:
  ret i8 0
}

; expect: incorrect
define void @src_progress_added(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_progress_added(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}

; expect: incorrect
define i8 @src_clause_changed() personality ptr @personality {
entry:
  invoke void @act() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @other_kind
  ret i8 1
}
define i8 @tgt_clause_changed() personality ptr @personality {
entry:
  invoke void @act() to label %done unwind label %pad
done:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @kind
  ret i8 1
}

!0 = !{i8 0, i8 2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}

; Undef, poison and freeze.

declare void @use(i8)
declare i8 @next()

; A frozen value is one value.
; expect: proved
define i8 @src_frozen_twice(i8 %x) {
  ret i8 0
}
define i8 @tgt_frozen_twice(i8 %x) {
  %f = freeze i8 %x
  %r = sub i8 %f, %f
  ret i8 %r
}

; Two freezes may differ.
; expect: incorrect
define i8 @src_two_freezes(i8 %x) {
  ret i8 0
}
define i8 @tgt_two_freezes(i8 %x) {
  %f = freeze i8 %x
  %e = freeze i8 %x
  %r = sub i8 %f, %e
  ret i8 %r
}

; Undef may be taken as zero.
; expect: proved
define i8 @src_undef_masked() {
  %r = and i8 undef, 15
  ret i8 %r
}
define i8 @tgt_undef_masked() {
  ret i8 0
}

; Masked undef is not undef.
; expect: incorrect
define i8 @src_undef_spread() {
  %r = and i8 undef, 15
  ret i8 %r
}
define i8 @tgt_undef_spread() {
  ret i8 undef
}

; A poison arm may become the other.
; expect: proved
define i8 @src_select_poison(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 poison
  ret i8 %r
}
define i8 @tgt_select_poison(i1 %c, i8 %x) {
  ret i8 %x
}

; An undef arm may not, as the other may be poison.
; expect: incorrect
define i8 @src_select_undef(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 undef
  ret i8 %r
}
define i8 @tgt_select_undef(i1 %c, i8 %x) {
  ret i8 %x
}

; A defined value needs no freeze.
; expect: proved
define i8 @src_freeze_needless(i8 noundef %x) {
  %a = add i8 %x, 1
  %f = freeze i8 %a
  ret i8 %f
}
define i8 @tgt_freeze_needless(i8 noundef %x) {
  %a = add i8 %x, 1
  ret i8 %a
}

; A flag may make poison of it.
; expect: incorrect
define i8 @src_freeze_needed(i8 noundef %x) {
  %a = add nuw i8 %x, 1
  %f = freeze i8 %a
  ret i8 %f
}
define i8 @tgt_freeze_needed(i8 noundef %x) {
  %a = add nuw i8 %x, 1
  ret i8 %a
}

; Each poison lane freezes by itself.
; expect: proved
define <2 x i8> @src_lanes_frozen() {
  %f = freeze <2 x i8> <i8 1, i8 poison>
  ret <2 x i8> %f
}
define <2 x i8> @tgt_lanes_frozen() {
  ret <2 x i8> <i8 1, i8 9>
}

; A defined lane stays.
; expect: incorrect
define <2 x i8> @src_defined_lane_changed() {
  %f = freeze <2 x i8> <i8 1, i8 poison>
  ret <2 x i8> %f
}
define <2 x i8> @tgt_defined_lane_changed() {
  ret <2 x i8> <i8 9, i8 9>
}

; Two loads of undef may differ.
; expect: proved
define i8 @src_loaded_twice() {
  %a = alloca i8
  %x = load i8, ptr %a
  %y = load i8, ptr %a
  %r = xor i8 %x, %y
  ret i8 %r
}
define i8 @tgt_loaded_twice() {
  ret i8 1
}

; Not if it was frozen first.
; expect: incorrect
define i8 @src_frozen_then_stored() {
  %a = alloca i8
  %f = freeze i8 undef
  store i8 %f, ptr %a
  %x = load i8, ptr %a
  %y = load i8, ptr %a
  %r = xor i8 %x, %y
  ret i8 %r
}
define i8 @tgt_frozen_then_stored() {
  ret i8 1
}

; A call and the result see the same frozen value.
; expect: proved
define i8 @src_one_value_for_all_uses() {
  %f = freeze i8 poison
  call void @use(i8 %f)
  ret i8 %f
}
define i8 @tgt_one_value_for_all_uses() {
  call void @use(i8 3)
  ret i8 3
}

; They cannot see two.
; expect: incorrect
define i8 @src_a_value_for_each_use() {
  %f = freeze i8 poison
  call void @use(i8 %f)
  ret i8 %f
}
define i8 @tgt_a_value_for_each_use() {
  call void @use(i8 3)
  ret i8 4
}

; A freeze cannot depend on what a later call will return.
; expect: incorrect
define i8 @src_chosen_too_late() {
  %f = freeze i8 poison
  call void @use(i8 %f)
  %v = call i8 @next()
  %r = xor i8 %f, %v
  ret i8 %r
}
define i8 @tgt_chosen_too_late() {
  call void @use(i8 0)
  %v = call i8 @next()
  ret i8 0
}

declare void @observe(i4) nounwind

; The source could reach UB by freezing to 0, but must first make the target's call, which may not return.
; expect: incorrect
define i4 @src_ub_after_other_call(i4 %x) {
  %f = freeze i4 %x
  call void @observe(i4 %f)
  %r = udiv i4 1, %f
  ret i4 0
}
define i4 @tgt_ub_after_other_call(i4 %x) {
  %f = freeze i4 %x
  call void @observe(i4 %f)
  %g = freeze i4 %x
  %r = xor i4 %f, %g
  ret i4 %r
}

; The same where the second freeze of the source could follow the target's first or second.
; expect: incorrect
define i4 @src_ub_by_later_choice(i4 %x) {
  %f = freeze i4 %x
  %g = freeze i4 %x
  call void @observe(i4 %f)
  call void @observe(i4 %g)
  %same = icmp eq i4 %f, %g
  call void @llvm.assume(i1 %same)
  ret i4 %g
}
define i4 @tgt_ub_by_later_choice(i4 %x) {
  %f = freeze i4 %x
  call void @observe(i4 %f)
  call void @observe(i4 %f)
  %g = freeze i4 %x
  ret i4 %g
}

; A choice that the call does not show is free to lead to UB.
; expect: proved
define i4 @src_ub_after_same_call(i4 noundef %x) {
  %f = freeze i4 poison
  call void @observe(i4 %x)
  %g = add i4 %f, 3
  %r = udiv i4 1, %g
  ret i4 0
}
define i4 @tgt_ub_after_same_call(i4 noundef %x) {
  call void @observe(i4 %x)
  ret i4 1
}

; Immediate UB: division, branches, assume and noundef.

declare void @unknown()
declare void @use(i8)

; An unused division may go.
; expect: proved
define void @src_division_dropped(i8 %x, i8 %y) {
  %q = udiv i8 %x, %y
  ret void
}
define void @tgt_division_dropped(i8 %x, i8 %y) {
  ret void
}

; The divisor may be zero.
; expect: incorrect
define void @src_division_invented(i8 %x, i8 %y) {
  ret void
}
define void @tgt_division_invented(i8 %x, i8 %y) {
  %q = udiv i8 %x, %y
  ret void
}

; A constant divisor is safe.
; expect: proved
define void @src_safe_divisor(i8 %x) {
  ret void
}
define void @tgt_safe_divisor(i8 %x) {
  %q = srem i8 %x, 3
  ret void
}

; Except -1, which overflows.
; expect: incorrect
define void @src_minus_one(i8 %x) {
  ret void
}
define void @tgt_minus_one(i8 %x) {
  %q = srem i8 %x, -1
  ret void
}

; Setting a bit does not cure poison.
; expect: incorrect
define void @src_poison_divisor(i8 %x) {
  ret void
}
define void @tgt_poison_divisor(i8 %x) {
  %d = or i8 %x, 1
  %q = udiv i8 1, %d
  ret void
}

; Freezing does.
; expect: proved
define void @src_frozen_divisor(i8 %x) {
  ret void
}
define void @tgt_frozen_divisor(i8 %x) {
  %f = freeze i8 %x
  %d = or i8 %f, 1
  %q = udiv i8 1, %d
  ret void
}

; One zero lane is enough.
; expect: incorrect
define void @src_zero_lane(i8 %x) {
  ret void
}
define void @tgt_zero_lane(i8 %x) {
  %q = srem <2 x i8> splat (i8 1), <i8 1, i8 0>
  ret void
}

; What is assumed holds.
; expect: proved
define i8 @src_assumed(i8 %x) {
  %c = icmp ult i8 %x, 8
  call void @llvm.assume(i1 %c)
  %r = and i8 %x, 7
  ret i8 %r
}
define i8 @tgt_assumed(i8 %x) {
  ret i8 %x
}

; Nothing more does.
; expect: incorrect
define i8 @src_assumed_too_little(i8 %x) {
  %c = icmp ule i8 %x, 8
  call void @llvm.assume(i1 %c)
  %r = and i8 %x, 7
  ret i8 %r
}
define i8 @tgt_assumed_too_little(i8 %x) {
  ret i8 %x
}

; An assume holds before a call that returns.
; expect: proved
define void @src_assumed_later(i8 %x) {
  call void @use(i8 %x) nounwind willreturn
  %c = icmp eq i8 %x, 0
  call void @llvm.assume(i1 %c)
  ret void
}
define void @tgt_assumed_later(i8 %x) {
  call void @use(i8 0) nounwind willreturn
  ret void
}

; Not before one that may not.
; expect: incorrect
define void @src_assumed_too_late(i8 %x) {
  call void @use(i8 %x) nounwind
  %c = icmp eq i8 %x, 0
  call void @llvm.assume(i1 %c)
  ret void
}
define void @tgt_assumed_too_late(i8 %x) {
  call void @use(i8 0) nounwind
  ret void
}

; An arm that is unreachable may go.
; expect: proved
define i8 @src_unreachable_arm(i1 %c, i8 %x) {
  br i1 %c, label %a, label %b
a:
  ret i8 %x
b:
  unreachable
}
define i8 @tgt_unreachable_arm(i1 %c, i8 %x) {
  ret i8 %x
}

; Not if it first calls something.
; expect: incorrect
define i8 @src_unreachable_after_call(i1 %c, i8 %x) {
  br i1 %c, label %a, label %b
a:
  ret i8 %x
b:
  call void @unknown()
  unreachable
}
define i8 @tgt_unreachable_after_call(i1 %c, i8 %x) {
  ret i8 %x
}

; noundef may be dropped.
; expect: proved
define noundef i8 @src_noundef_dropped(i8 %x) {
  ret i8 %x
}
define i8 @tgt_noundef_dropped(i8 %x) {
  ret i8 %x
}

; It may not be added.
; expect: incorrect
define i8 @src_noundef_invented(i8 %x) {
  ret i8 %x
}
define noundef i8 @tgt_noundef_invented(i8 %x) {
  ret i8 %x
}

; A range may wrap.
; expect: proved
define i8 @src_range_inferred(i2 %x) {
  %r = sext i2 %x to i8
  ret i8 %r
}
define range(i8 -2, 2) i8 @tgt_range_inferred(i2 %x) {
  %r = sext i2 %x to i8
  ret i8 %r
}

; Its end is left out.
; expect: incorrect
define i8 @src_range_end(i2 %x) {
  %r = sext i2 %x to i8
  ret i8 %r
}
define range(i8 -2, 1) i8 @tgt_range_end(i2 %x) {
  %r = sext i2 %x to i8
  ret i8 %r
}

; A load lies in one of its ranges.
; expect: proved
define i8 @src_range_metadata(ptr %p) {
  %v = load i8, ptr %p, !range !0
  %r = and i8 %v, 2
  ret i8 %r
}
define i8 @tgt_range_metadata(ptr %p) {
  ret i8 0
}

; It need not be the first.
; expect: incorrect
define i8 @src_range_metadata_second(ptr %p) {
  %v = load i8, ptr %p, !range !0
  %r = and i8 %v, 4
  ret i8 %r
}
define i8 @tgt_range_metadata_second(ptr %p) {
  ret i8 0
}

; A broken range is only poison.
; expect: proved
define void @src_range_speculated(ptr dereferenceable(1) %p) {
  ret void
}
define void @tgt_range_speculated(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p, !range !0
  ret void
}

; With noundef it is UB.
; expect: incorrect
define void @src_noundef_speculated(ptr dereferenceable(1) %p) {
  ret void
}
define void @tgt_noundef_speculated(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p, !noundef !1
  ret void
}

!0 = !{i8 0, i8 2, i8 4, i8 6}
!1 = !{}

; Flags that make poison, lane by lane.

; Without signed overflow a sum grows.
; expect: proved
define i1 @src_nsw_compare(i8 %x) {
  %a = add nsw i8 %x, 1
  %c = icmp sgt i8 %a, %x
  ret i1 %c
}
define i1 @tgt_nsw_compare(i8 %x) {
  ret i1 true
}

; nuw says nothing of signed order.
; expect: incorrect
define i1 @src_nuw_compare(i8 %x) {
  %a = add nuw i8 %x, 1
  %c = icmp sgt i8 %a, %x
  ret i1 %c
}
define i1 @tgt_nuw_compare(i8 %x) {
  ret i1 true
}

; nuw survives regrouping.
; expect: proved
define i4 @src_nuw_regrouped(i4 %x, i4 %y, i4 %z) {
  %a = add nuw i4 %x, %y
  %b = add nuw i4 %a, %z
  ret i4 %b
}
define i4 @tgt_nuw_regrouped(i4 %x, i4 %y, i4 %z) {
  %a = add nuw i4 %y, %z
  %b = add nuw i4 %x, %a
  ret i4 %b
}

; nsw does not.
; expect: incorrect
define i4 @src_nsw_regrouped(i4 %x, i4 %y, i4 %z) {
  %a = add nsw i4 %x, %y
  %b = add nsw i4 %a, %z
  ret i4 %b
}
define i4 @tgt_nsw_regrouped(i4 %x, i4 %y, i4 %z) {
  %a = add nsw i4 %y, %z
  %b = add nsw i4 %x, %a
  ret i4 %b
}

; Subtracting a constant adds its negation.
; expect: proved
define i8 @src_sub_to_add(i8 %x) {
  %a = sub nsw i8 %x, 5
  ret i8 %a
}
define i8 @tgt_sub_to_add(i8 %x) {
  %a = add nsw i8 %x, -5
  ret i8 %a
}

; The least value is its own negation.
; expect: incorrect
define i8 @src_sub_minimum(i8 %x) {
  %a = sub nsw i8 %x, -128
  ret i8 %a
}
define i8 @tgt_sub_minimum(i8 %x) {
  %a = add nsw i8 %x, -128
  ret i8 %a
}

; A product with a power of two is a shift.
; expect: proved
define i8 @src_mul_to_shl(i8 %x) {
  %a = mul nsw i8 %x, 64
  ret i8 %a
}
define i8 @tgt_mul_to_shl(i8 %x) {
  %a = shl nsw i8 %x, 6
  ret i8 %a
}

; With the sign bit, nsw differs.
; expect: incorrect
define i8 @src_mul_sign_bit(i8 %x) {
  %a = mul nsw i8 %x, -128
  ret i8 %a
}
define i8 @tgt_mul_sign_bit(i8 %x) {
  %a = shl nsw i8 %x, 7
  ret i8 %a
}

; An exact division is a shift.
; expect: proved
define i8 @src_exact_division(i8 %x) {
  %a = sdiv exact i8 %x, 4
  ret i8 %a
}
define i8 @tgt_exact_division(i8 %x) {
  %a = ashr exact i8 %x, 2
  ret i8 %a
}

; Otherwise they round differently.
; expect: incorrect
define i8 @src_rounded_division(i8 %x) {
  %a = sdiv  i8 %x, 4
  ret i8 %a
}
define i8 @tgt_rounded_division(i8 %x) {
  %a = ashr  i8 %x, 2
  ret i8 %a
}

; An exact shift loses no bit.
; expect: proved
define i8 @src_exact_shift(i8 %x) {
  %a = lshr exact i8 %x, 2
  %b = shl i8 %a, 2
  ret i8 %b
}
define i8 @tgt_exact_shift(i8 %x) {
  ret i8 %x
}

; Another does.
; expect: incorrect
define i8 @src_inexact_shift(i8 %x) {
  %a = lshr  i8 %x, 2
  %b = shl i8 %a, 2
  ret i8 %b
}
define i8 @tgt_inexact_shift(i8 %x) {
  ret i8 %x
}

; Disjoint bits add without a carry.
; expect: proved
define i8 @src_disjoint(i8 %x, i8 %y) {
  %a = or disjoint i8 %x, %y
  ret i8 %a
}
define i8 @tgt_disjoint(i8 %x, i8 %y) {
  %a = add nuw nsw i8 %x, %y
  ret i8 %a
}

; Shared bits do not.
; expect: incorrect
define i8 @src_overlapping(i8 %x, i8 %y) {
  %a = or  i8 %x, %y
  ret i8 %a
}
define i8 @tgt_overlapping(i8 %x, i8 %y) {
  %a = add nuw nsw i8 %x, %y
  ret i8 %a
}

; With equal signs both orders agree.
; expect: proved
define i1 @src_samesign(i8 %x, i8 %y) {
  %c = icmp samesign ult i8 %x, %y
  ret i1 %c
}
define i1 @tgt_samesign(i8 %x, i8 %y) {
  %c = icmp slt i8 %x, %y
  ret i1 %c
}

; The signs may differ.
; expect: incorrect
define i1 @src_samesign_invented(i8 %x, i8 %y) {
  %c = icmp slt i8 %x, %y
  ret i1 %c
}
define i1 @tgt_samesign_invented(i8 %x, i8 %y) {
  %c = icmp samesign ult i8 %x, %y
  ret i1 %c
}

; trunc nuw loses nothing unsigned.
; expect: proved
define i8 @src_trunc_nuw(i8 %x) {
  %a = trunc nuw i8 %x to i4
  %b = zext i4 %a to i8
  ret i8 %b
}
define i8 @tgt_trunc_nuw(i8 %x) {
  ret i8 %x
}

; trunc nsw keeps the signed value.
; expect: incorrect
define i8 @src_trunc_nsw(i8 %x) {
  %a = trunc nsw i8 %x to i4
  %b = zext i4 %a to i8
  ret i8 %b
}
define i8 @tgt_trunc_nsw(i8 %x) {
  ret i8 %x
}

; Overflow poisons only its own lane.
; expect: proved
define i8 @src_other_lane(i8 %x) {
  ret i8 %x
}
define i8 @tgt_other_lane(i8 %x) {
  %v = insertelement <2 x i8> splat (i8 127), i8 %x, i32 0
  %a = add nsw <2 x i8> %v, <i8 0, i8 1>
  %r = extractelement <2 x i8> %a, i32 0
  ret i8 %r
}

; That lane is poison.
; expect: incorrect
define i8 @src_own_lane(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}
define i8 @tgt_own_lane(i8 %x) {
  %v = insertelement <2 x i8> splat (i8 127), i8 %x, i32 0
  %a = add nsw <2 x i8> %v, <i8 1, i8 0>
  %r = extractelement <2 x i8> %a, i32 0
  ret i8 %r
}

; A shift by the width or more is poison.
; expect: proved
define i8 @src_shift_too_far(i8 %x, i8 %n) {
  %a = shl i8 %x, %n
  ret i8 %a
}
define i8 @tgt_shift_too_far(i8 %x, i8 %n) {
  %m = and i8 %n, 7
  %a = shl i8 %x, %m
  ret i8 %a
}

; So the mask cannot go.
; expect: incorrect
define i8 @src_mask_dropped(i8 %x, i8 %n) {
  %m = and i8 %n, 7
  %a = shl i8 %x, %m
  ret i8 %a
}
define i8 @tgt_mask_dropped(i8 %x, i8 %n) {
  %a = shl i8 %x, %n
  ret i8 %a
}

; In one bit a sum is an exclusive or.
; expect: proved
define i1 @src_one_bit(i1 %x, i1 %y) {
  %a = add nsw i1 %x, %y
  ret i1 %a
}
define i1 @tgt_one_bit(i1 %x, i1 %y) {
  %a = xor i1 %x, %y
  ret i1 %a
}

; -1 plus -1 overflows.
; expect: incorrect
define i1 @src_one_bit_overflow(i1 %x, i1 %y) {
  %a = xor i1 %x, %y
  ret i1 %a
}
define i1 @tgt_one_bit_overflow(i1 %x, i1 %y) {
  %a = add nsw i1 %x, %y
  ret i1 %a
}

; A carry crosses 128 bits.
; expect: proved
define i129 @src_wide(i128 %x) {
  %a = zext i128 %x to i129
  %b = add i129 %a, 1
  ret i129 %b
}
define i129 @tgt_wide(i128 %x) {
  %a = zext i128 %x to i129
  %b = add nuw i129 %a, 1
  ret i129 %b
}

; It reaches the sign.
; expect: incorrect
define i129 @src_wide_signed(i128 %x) {
  %a = zext i128 %x to i129
  %b = add i129 %a, 1
  ret i129 %b
}
define i129 @tgt_wide_signed(i128 %x) {
  %a = zext i128 %x to i129
  %b = add nsw i129 %a, 1
  ret i129 %b
}

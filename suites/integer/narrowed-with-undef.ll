; Pairs in which the source needs other values for its uses of undef than the target takes, by no simple formula.

; The sum fits 8 bits unless %k is undef, and when it then overflows the source can give any result.
; expect: proved
define i4 @src_mix(i4 %a, i4 %b, i4 %k) {
  %x = zext i4 %a to i16
  %y = zext i4 %b to i16
  %w = zext i4 %k to i16
  %rest = sub i16 15, %w
  %p = mul i16 %x, %w
  %q = mul i16 %y, %rest
  %sum = add i16 %p, %q
  %mean = udiv i16 %sum, 15
  %r = trunc i16 %mean to i4
  ret i4 %r
}
define i4 @tgt_mix(i4 %a, i4 %b, i4 %k) {
  %x = zext i4 %a to i8
  %y = zext i4 %b to i8
  %w = zext i4 %k to i8
  %rest = sub i8 15, %w
  %p = mul i8 %x, %w
  %q = mul i8 %y, %rest
  %sum = add i8 %p, %q
  %mean = udiv i8 %sum, 15
  %r = trunc i8 %mean to i4
  ret i4 %r
}

; With nuw, the overflow is poison.
; expect: incorrect, poison
define i4 @src_mix_nuw(i4 %a, i4 %b, i4 %k) {
  %x = zext i4 %a to i16
  %y = zext i4 %b to i16
  %w = zext i4 %k to i16
  %rest = sub i16 15, %w
  %p = mul i16 %x, %w
  %q = mul i16 %y, %rest
  %sum = add i16 %p, %q
  %mean = udiv i16 %sum, 15
  %r = trunc i16 %mean to i4
  ret i4 %r
}
define i4 @tgt_mix_nuw(i4 %a, i4 %b, i4 %k) {
  %x = zext i4 %a to i8
  %y = zext i4 %b to i8
  %w = zext i4 %k to i8
  %rest = sub i8 15, %w
  %p = mul i8 %x, %w
  %q = mul i8 %y, %rest
  %sum = add nuw i8 %p, %q
  %mean = udiv i8 %sum, 15
  %r = trunc i8 %mean to i4
  ret i4 %r
}

; Without the division, the source cannot make up for a second use of %k.
; expect: incorrect
define i4 @src_factored(i4 noundef %a, i4 noundef %b, i4 %k) {
  %sum = add i4 %a, %b
  %r = mul i4 %sum, %k
  ret i4 %r
}
define i4 @tgt_factored(i4 noundef %a, i4 noundef %b, i4 %k) {
  %p = mul i4 %a, %k
  %q = mul i4 %b, %k
  %r = add i4 %p, %q
  ret i4 %r
}

; The first lane differs too in some runs of the source, but only the second in all.
; expect: incorrect, lane 1
define <2 x i8> @src_lanes() {
  %r = mul <2 x i8> <i8 3, i8 0>, undef
  %s = add <2 x i8> %r, <i8 1, i8 0>
  ret <2 x i8> %s
}
define <2 x i8> @tgt_lanes() {
  ret <2 x i8> <i8 0, i8 1>
}

; Vectors, aggregates and constant expressions.

@g = global i32 0
@h = global i32 0
@aligned = global i32 0, align 4

; A lane holds what was put there.
; expect: proved
define i8 @src_inserted(<2 x i8> %v, i8 %x, i8 %i) {
  %w = insertelement <2 x i8> %v, i8 %x, i8 %i
  %r = extractelement <2 x i8> %w, i8 %i
  ret i8 %r
}
define i8 @tgt_inserted(<2 x i8> %v, i8 %x, i8 %i) {
  ret i8 %x
}

; An index past the end gives poison.
; expect: incorrect
define i8 @src_index_too_large(<2 x i8> %v, i8 %x, i8 noundef %i) {
  ret i8 %x
}
define i8 @tgt_index_too_large(<2 x i8> %v, i8 %x, i8 noundef %i) {
  %w = insertelement <2 x i8> %v, i8 %x, i8 %i
  %r = extractelement <2 x i8> %w, i8 %i
  ret i8 %r
}

; A poison mask lane may become any lane.
; expect: proved
define <2 x i8> @src_poison_mask(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_poison_mask(<2 x i8> %v) {
  ret <2 x i8> %v
}

; The reverse loses a lane.
; expect: incorrect
define <2 x i8> @src_poison_mask_invented(<2 x i8> %v) {
  ret <2 x i8> %v
}
define <2 x i8> @tgt_poison_mask_invented(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>
  ret <2 x i8> %r
}

; A constant select is a shuffle.
; expect: proved
define <2 x i8> @src_select_as_shuffle(<2 x i8> %v, <2 x i8> %w) {
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %v, <2 x i8> %w
  ret <2 x i8> %r
}
define <2 x i8> @tgt_select_as_shuffle(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

; The second operand's lanes follow the first's.
; expect: incorrect
define <2 x i8> @src_shuffle_other_lane(<2 x i8> %v, <2 x i8> %w) {
  %r = select <2 x i1> <i1 true, i1 false>, <2 x i8> %v, <2 x i8> %w
  ret <2 x i8> %r
}
define <2 x i8> @tgt_shuffle_other_lane(<2 x i8> %v, <2 x i8> %w) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}

; The low bits are lane 0.
; expect: proved
define i8 @src_bitcast_to_lane(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}
define i8 @tgt_bitcast_to_lane(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

; A bitcast spreads the other lane's poison.
; expect: incorrect
define i8 @src_lane_to_bitcast(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}
define i8 @tgt_lane_to_bitcast(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}

; A field is independent of the others.
; expect: proved
define i8 @src_field(i8 %x) {
  ret i8 %x
}
define i8 @tgt_field(i8 %x) {
  %a = insertvalue { i1, [2 x i8] } poison, i8 %x, 1, 0
  %r = extractvalue { i1, [2 x i8] } %a, 1, 0
  ret i8 %r
}

; The others are still poison.
; expect: incorrect
define i8 @src_other_field(i8 %x) {
  ret i8 %x
}
define i8 @tgt_other_field(i8 %x) {
  %a = insertvalue { i1, [2 x i8] } poison, i8 %x, 1, 0
  %r = extractvalue { i1, [2 x i8] } %a, 1, 1
  ret i8 %r
}

; A constant expression means what its instruction does.
; expect: proved
define i64 @src_address_difference() {
  ret i64 sub (i64 ptrtoint (ptr getelementptr (i8, ptr @g, i64 3) to i64), i64 ptrtoint (ptr @g to i64))
}
define i64 @tgt_address_difference() {
  ret i64 3
}

; The distance between two globals is not known.
; expect: incorrect
define i64 @src_two_globals() {
  ret i64 sub (i64 ptrtoint (ptr getelementptr (i8, ptr @g, i64 3) to i64), i64 ptrtoint (ptr @h to i64))
}
define i64 @tgt_two_globals() {
  ret i64 3
}

; An aligned address ends in zeros.
; expect: proved
define i2 @src_aligned_address() {
  ret i2 ptrtoint (ptr @aligned to i2)
}
define i2 @tgt_aligned_address() {
  ret i2 0
}

; The next bit is unknown.
; expect: incorrect
define i3 @src_address_bit() {
  ret i3 ptrtoint (ptr @aligned to i3)
}
define i3 @tgt_address_bit() {
  ret i3 0
}

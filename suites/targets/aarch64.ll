; NEON's and SVE's intrinsics: a right and a wrong rewrite of each family.

; expect: proved
define <8 x i16> @src_shift_right(<8 x i16> %a) {
  %r = call <8 x i16> @llvm.aarch64.neon.sshl(<8 x i16> %a, <8 x i16> splat (i16 254))
  ret <8 x i16> %r
}
define <8 x i16> @tgt_shift_right(<8 x i16> %a) {
  %r = ashr <8 x i16> %a, splat (i16 2)
  ret <8 x i16> %r
}

; expect: incorrect
define <8 x i16> @src_shift_right_unsigned(<8 x i16> %a) {
  %r = call <8 x i16> @llvm.aarch64.neon.sshl(<8 x i16> %a, <8 x i16> splat (i16 254))
  ret <8 x i16> %r
}
define <8 x i16> @tgt_shift_right_unsigned(<8 x i16> %a) {
  %r = lshr <8 x i16> %a, splat (i16 2)
  ret <8 x i16> %r
}

; expect: proved
define <8 x i16> @src_saturating(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.aarch64.neon.uqsub(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}
define <8 x i16> @tgt_saturating(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.usub.sat(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

; expect: incorrect
define <8 x i16> @src_saturating_signed(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.aarch64.neon.uqsub(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}
define <8 x i16> @tgt_saturating_signed(<8 x i16> %a, <8 x i16> %b) {
  %r = call <8 x i16> @llvm.ssub.sat(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %r
}

; expect: proved
define <4 x i32> @src_widening(<4 x i16> %a) {
  %r = call <4 x i32> @llvm.aarch64.neon.smull(<4 x i16> %a, <4 x i16> splat (i16 1))
  ret <4 x i32> %r
}
define <4 x i32> @tgt_widening(<4 x i16> %a) {
  %r = sext <4 x i16> %a to <4 x i32>
  ret <4 x i32> %r
}

; expect: incorrect
define <4 x i32> @src_widening_unsigned(<4 x i16> %a) {
  %r = call <4 x i32> @llvm.aarch64.neon.smull(<4 x i16> %a, <4 x i16> splat (i16 1))
  ret <4 x i32> %r
}
define <4 x i32> @tgt_widening_unsigned(<4 x i16> %a) {
  %r = zext <4 x i16> %a to <4 x i32>
  ret <4 x i32> %r
}

; expect: proved
define i32 @src_across(<4 x i32> %a) {
  %r = call i32 @llvm.aarch64.neon.umaxv(<4 x i32> %a)
  ret i32 %r
}
define i32 @tgt_across(<4 x i32> %a) {
  %r = call i32 @llvm.vector.reduce.umax(<4 x i32> %a)
  ret i32 %r
}

; expect: incorrect
define i32 @src_across_signed(<4 x i32> %a) {
  %r = call i32 @llvm.aarch64.neon.umaxv(<4 x i32> %a)
  ret i32 %r
}
define i32 @tgt_across_signed(<4 x i32> %a) {
  %r = call i32 @llvm.vector.reduce.smax(<4 x i32> %a)
  ret i32 %r
}

; expect: proved
define <8 x i8> @src_past_table(<8 x i8> %a, <16 x i8> %t) {
  %r = call <8 x i8> @llvm.aarch64.neon.tbx1(<8 x i8> %a, <16 x i8> %t, <8 x i8> splat (i8 16))
  ret <8 x i8> %r
}
define <8 x i8> @tgt_past_table(<8 x i8> %a, <16 x i8> %t) {
  ret <8 x i8> %a
}

; expect: incorrect
define <8 x i8> @src_past_table_zero(<8 x i8> %a, <16 x i8> %t) {
  %r = call <8 x i8> @llvm.aarch64.neon.tbx1(<8 x i8> %a, <16 x i8> %t, <8 x i8> splat (i8 16))
  ret <8 x i8> %r
}
define <8 x i8> @tgt_past_table_zero(<8 x i8> %a, <16 x i8> %t) {
  ret <8 x i8> zeroinitializer
}

; expect: proved
define <vscale x 2 x i64> @src_all_active(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %p = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue(i32 31)
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.sub(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}
define <vscale x 2 x i64> @tgt_all_active(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %p = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue(i32 31)
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.sub.u(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

; From 256 bits on, some lanes are undef.
; expect: incorrect
define <vscale x 2 x i64> @src_two_active(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %p = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue(i32 31)
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.sub(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}
define <vscale x 2 x i64> @tgt_two_active(<vscale x 2 x i64> %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %p = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue(i32 2)
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.sub.u(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

; expect: proved
define <vscale x 2 x i64> @src_merging(<vscale x 2 x i1> %p, <vscale x 2 x i64> noundef %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.eor(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}
define <vscale x 2 x i64> @tgt_merging(<vscale x 2 x i1> %p, <vscale x 2 x i64> noundef %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %x = xor <vscale x 2 x i64> %a, %b
  %r = select <vscale x 2 x i1> %p, <vscale x 2 x i64> %x, <vscale x 2 x i64> %a
  ret <vscale x 2 x i64> %r
}

; expect: incorrect
define <vscale x 2 x i64> @src_merging_second(<vscale x 2 x i1> %p, <vscale x 2 x i64> noundef %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.eor(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}
define <vscale x 2 x i64> @tgt_merging_second(<vscale x 2 x i1> %p, <vscale x 2 x i64> noundef %a, <vscale x 2 x i64> %b) vscale_range(1,2) {
  %x = xor <vscale x 2 x i64> %a, %b
  %r = select <vscale x 2 x i1> %p, <vscale x 2 x i64> %x, <vscale x 2 x i64> %b
  ret <vscale x 2 x i64> %r
}

; expect: proved
define <vscale x 2 x i1> @src_compare(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a) vscale_range(1,2) {
  %r = call <vscale x 2 x i1> @llvm.aarch64.sve.cmphi(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> zeroinitializer)
  ret <vscale x 2 x i1> %r
}
define <vscale x 2 x i1> @tgt_compare(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a) vscale_range(1,2) {
  %r = call <vscale x 2 x i1> @llvm.aarch64.sve.cmpne(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> zeroinitializer)
  ret <vscale x 2 x i1> %r
}

; expect: incorrect
define <vscale x 2 x i1> @src_compare_signed(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a) vscale_range(1,2) {
  %r = call <vscale x 2 x i1> @llvm.aarch64.sve.cmphi(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> zeroinitializer)
  ret <vscale x 2 x i1> %r
}
define <vscale x 2 x i1> @tgt_compare_signed(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a) vscale_range(1,2) {
  %r = call <vscale x 2 x i1> @llvm.aarch64.sve.cmpgt(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> zeroinitializer)
  ret <vscale x 2 x i1> %r
}

; expect: proved
define i64 @src_none_active(<vscale x 2 x i64> %a) vscale_range(1,2) {
  %r = call i64 @llvm.aarch64.sve.andv(<vscale x 2 x i1> zeroinitializer, <vscale x 2 x i64> %a)
  ret i64 %r
}
define i64 @tgt_none_active(<vscale x 2 x i64> %a) vscale_range(1,2) {
  ret i64 -1
}

; expect: incorrect
define i64 @src_none_active_zero(<vscale x 2 x i64> %a) vscale_range(1,2) {
  %r = call i64 @llvm.aarch64.sve.andv(<vscale x 2 x i1> zeroinitializer, <vscale x 2 x i64> %a)
  ret i64 %r
}
define i64 @tgt_none_active_zero(<vscale x 2 x i64> %a) vscale_range(1,2) {
  ret i64 0
}

; expect: proved
define i64 @src_count() vscale_range(1,2) {
  %r = call i64 @llvm.aarch64.sve.cntw(i32 31)
  ret i64 %r
}
define i64 @tgt_count() vscale_range(1,2) {
  %v = call i64 @llvm.vscale()
  %r = shl i64 %v, 2
  ret i64 %r
}

; expect: incorrect
define i64 @src_count_least() vscale_range(1,2) {
  %r = call i64 @llvm.aarch64.sve.cntw(i32 31)
  ret i64 %r
}
define i64 @tgt_count_least() vscale_range(1,2) {
  %v = call i64 @llvm.vscale()
  %r = or i64 4, 0
  ret i64 %r
}

; Floating-point intrinsics. Each `_slip` pair has one small fault.
; flags: --llvm-version=22

; expect: proved
define float @src_fabs(float noundef %x) {
  %r = call float @llvm.fabs(float %x)
  ret float %r
}
define float @tgt_fabs(float noundef %x) {
  %b = bitcast float %x to i32
  %m = and i32 %b, 2147483647
  %r = bitcast i32 %m to float
  ret float %r
}

; expect: incorrect
define float @src_fabs_slip(float noundef %x) {
  %r = call float @llvm.fabs(float %x)
  ret float %r
}
define float @tgt_fabs_slip(float noundef %x) {
  %b = bitcast float %x to i32
  %m = and i32 %b, 2147483646
  %r = bitcast i32 %m to float
  ret float %r
}

; expect: proved
define float @src_copysign(float noundef %x) {
  %r = call float @llvm.copysign(float %x, float -2.0)
  ret float %r
}
define float @tgt_copysign(float noundef %x) {
  %a = call float @llvm.fabs(float %x)
  %r = fneg float %a
  ret float %r
}

; expect: incorrect
define float @src_copysign_slip(float noundef %x) {
  %r = call float @llvm.copysign(float %x, float -2.0)
  ret float %r
}
define float @tgt_copysign_slip(float noundef %x) {
  %a = call float @llvm.fabs(float %x)
  %r = fneg float %x
  ret float %r
}

; expect: proved
define float @src_sqrt() {
  %r = call float @llvm.sqrt(float 2.0)
  ret float %r
}
define float @tgt_sqrt() {
  ret float 0x3FF6A09E60000000
}

; expect: incorrect
define float @src_sqrt_slip() {
  %r = call float @llvm.sqrt(float 2.0)
  ret float %r
}
define float @tgt_sqrt_slip() {
  ret float 0x3FF6A09E80000000
}

; expect: proved
define i1 @src_sqrt_sign(float noundef %x) {
  %s = call float @llvm.sqrt(float %x)
  %r = call i1 @llvm.is.fpclass(float %s, i32 28)
  ret i1 %r
}
define i1 @tgt_sqrt_sign(float noundef %x) {
  ret i1 false
}

; expect: incorrect
define i1 @src_sqrt_sign_slip(float noundef %x) {
  %s = call float @llvm.sqrt(float %x)
  %r = call i1 @llvm.is.fpclass(float %s, i32 60)
  ret i1 %r
}
define i1 @tgt_sqrt_sign_slip(float noundef %x) {
  ret i1 false
}

; expect: proved
define float @src_fmuladd_apart(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fmuladd_apart(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul float %x, %y
  %r = fadd float %p, %z
  ret float %r
}

; expect: incorrect
define float @src_fmuladd_apart_slip(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fmuladd_apart_slip(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul float %x, %y
  %r = fadd float %p, %z
  ret float %r
}

; expect: proved
define float @src_fmuladd_fused(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fmuladd_fused(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}

; expect: incorrect
define float @src_fmuladd_fused_slip(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fmuladd_fused_slip(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %z, float %y)
  ret float %r
}

; expect: incorrect
define float @src_fmuladd_may_not_fuse(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}
define float @tgt_fmuladd_may_not_fuse(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fmuladd(float %x, float %y, float %z)
  ret float %r
}

; expect: proved
define <4 x float> @src_floor() {
  %r = call <4 x float> @llvm.floor(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_floor() {
  ret <4 x float> <float -3.0, float 2.0, float 3.0, float -1.0>
}

; expect: incorrect
define <4 x float> @src_floor_slip() {
  %r = call <4 x float> @llvm.floor(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_floor_slip() {
  ret <4 x float> <float -3.0, float 2.0, float 3.0, float 0.0>
}

; expect: proved
define <4 x float> @src_ceil() {
  %r = call <4 x float> @llvm.ceil(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_ceil() {
  ret <4 x float> <float -2.0, float 3.0, float 4.0, float -0.0>
}

; expect: incorrect
define <4 x float> @src_ceil_slip() {
  %r = call <4 x float> @llvm.ceil(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_ceil_slip() {
  ret <4 x float> <float -2.0, float 3.0, float 4.0, float 0.0>
}

; expect: proved
define <4 x float> @src_trunc() {
  %r = call <4 x float> @llvm.trunc(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_trunc() {
  ret <4 x float> <float -2.0, float 2.0, float 3.0, float -0.0>
}

; expect: incorrect
define <4 x float> @src_trunc_slip() {
  %r = call <4 x float> @llvm.trunc(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_trunc_slip() {
  ret <4 x float> <float -2.0, float 2.0, float 3.0, float 0.0>
}

; expect: proved
define <4 x float> @src_round() {
  %r = call <4 x float> @llvm.round(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_round() {
  ret <4 x float> <float -3.0, float 3.0, float 4.0, float -0.0>
}

; expect: incorrect
define <4 x float> @src_round_slip() {
  %r = call <4 x float> @llvm.round(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_round_slip() {
  ret <4 x float> <float -3.0, float 3.0, float 4.0, float 0.0>
}

; expect: proved
define <4 x float> @src_roundeven() {
  %r = call <4 x float> @llvm.roundeven(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_roundeven() {
  ret <4 x float> <float -2.0, float 2.0, float 4.0, float -0.0>
}

; expect: incorrect
define <4 x float> @src_roundeven_slip() {
  %r = call <4 x float> @llvm.roundeven(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_roundeven_slip() {
  ret <4 x float> <float -2.0, float 2.0, float 4.0, float 0.0>
}

; expect: proved
define <4 x float> @src_rint() {
  %r = call <4 x float> @llvm.rint(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_rint() {
  ret <4 x float> <float -2.0, float 2.0, float 4.0, float -0.0>
}

; expect: incorrect
define <4 x float> @src_rint_slip() {
  %r = call <4 x float> @llvm.rint(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_rint_slip() {
  ret <4 x float> <float -2.0, float 2.0, float 4.0, float 0.0>
}

; expect: proved
define <4 x float> @src_nearbyint() {
  %r = call <4 x float> @llvm.nearbyint(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_nearbyint() {
  ret <4 x float> <float -2.0, float 2.0, float 4.0, float -0.0>
}

; expect: incorrect
define <4 x float> @src_nearbyint_slip() {
  %r = call <4 x float> @llvm.nearbyint(<4 x float> <float -2.5, float 2.5, float 3.5, float -0.25>)
  ret <4 x float> %r
}
define <4 x float> @tgt_nearbyint_slip() {
  ret <4 x float> <float -2.0, float 2.0, float 4.0, float 0.0>
}

; expect: proved
define i64 @src_lround() {
  %r = call i64 @llvm.lround(float 2.5)
  ret i64 %r
}
define i64 @tgt_lround() {
  ret i64 3
}

; expect: incorrect
define i64 @src_lround_slip() {
  %r = call i64 @llvm.lround(float 2.5)
  ret i64 %r
}
define i64 @tgt_lround_slip() {
  ret i64 2
}

; expect: proved
define i64 @src_llround() {
  %r = call i64 @llvm.llround(float 2.5)
  ret i64 %r
}
define i64 @tgt_llround() {
  ret i64 3
}

; expect: incorrect
define i64 @src_llround_slip() {
  %r = call i64 @llvm.llround(float 2.5)
  ret i64 %r
}
define i64 @tgt_llround_slip() {
  ret i64 2
}

; expect: proved
define i64 @src_lrint() {
  %r = call i64 @llvm.lrint(float 2.5)
  ret i64 %r
}
define i64 @tgt_lrint() {
  ret i64 2
}

; expect: incorrect
define i64 @src_lrint_slip() {
  %r = call i64 @llvm.lrint(float 2.5)
  ret i64 %r
}
define i64 @tgt_lrint_slip() {
  ret i64 3
}

; expect: proved
define i64 @src_llrint() {
  %r = call i64 @llvm.llrint(float 2.5)
  ret i64 %r
}
define i64 @tgt_llrint() {
  ret i64 2
}

; expect: incorrect
define i64 @src_llrint_slip() {
  %r = call i64 @llvm.llrint(float 2.5)
  ret i64 %r
}
define i64 @tgt_llrint_slip() {
  ret i64 3
}

; expect: proved
define i32 @src_lround_too_large() {
  %r = call i32 @llvm.lround(float 0x7FF0000000000000)
  ret i32 %r
}
define i32 @tgt_lround_too_large() {
  ret i32 7
}

; expect: incorrect
define i32 @src_lround_too_large_slip() {
  %r = call i32 @llvm.lround(float 0x7FF0000000000000)
  ret i32 %r
}
define i32 @tgt_lround_too_large_slip() {
  ret i32 poison
}

; expect: proved
define <2 x float> @src_minnum() {
  %r = call <2 x float> @llvm.minnum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_minnum() {
  ret <2 x float> <float -0.0, float -2.0>
}

; expect: incorrect
define <2 x float> @src_minnum_slip() {
  %r = call <2 x float> @llvm.minnum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_minnum_slip() {
  ret <2 x float> <float 0.0, float -2.0>
}

; expect: proved
define <2 x float> @src_minimum() {
  %r = call <2 x float> @llvm.minimum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_minimum() {
  ret <2 x float> <float -0.0, float -2.0>
}

; expect: incorrect
define <2 x float> @src_minimum_slip() {
  %r = call <2 x float> @llvm.minimum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_minimum_slip() {
  ret <2 x float> <float 0.0, float -2.0>
}

; expect: proved
define <2 x float> @src_minimumnum() {
  %r = call <2 x float> @llvm.minimumnum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_minimumnum() {
  ret <2 x float> <float -0.0, float -2.0>
}

; expect: incorrect
define <2 x float> @src_minimumnum_slip() {
  %r = call <2 x float> @llvm.minimumnum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_minimumnum_slip() {
  ret <2 x float> <float 0.0, float -2.0>
}

; expect: proved
define float @src_minnum_nan(float %x) {
  %r = call float @llvm.minnum(float %x, float 0x7FF8000000000000)
  ret float %r
}
define float @tgt_minnum_nan(float %x) {
  ret float %x
}

; expect: incorrect
define float @src_minnum_nan_slip(float %x) {
  %r = call float @llvm.minimum(float %x, float 0x7FF8000000000000)
  ret float %r
}
define float @tgt_minnum_nan_slip(float %x) {
  ret float %x
}

; expect: proved
define float @src_minimumnum_signalling() {
  ret float 1.0
}
define float @tgt_minimumnum_signalling() {
  %r = call float @llvm.minimumnum(float 1.0, float 0x7FF4000000000000)
  ret float %r
}

; expect: incorrect
define float @src_minimumnum_signalling_slip() {
  ret float 1.0
}
define float @tgt_minimumnum_signalling_slip() {
  %r = call float @llvm.minnum(float 1.0, float 0x7FF4000000000000)
  ret float %r
}

; expect: proved
define <2 x float> @src_maxnum() {
  %r = call <2 x float> @llvm.maxnum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_maxnum() {
  ret <2 x float> <float 0.0, float -1.0>
}

; expect: incorrect
define <2 x float> @src_maxnum_slip() {
  %r = call <2 x float> @llvm.maxnum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_maxnum_slip() {
  ret <2 x float> <float -0.0, float -1.0>
}

; expect: proved
define <2 x float> @src_maximum() {
  %r = call <2 x float> @llvm.maximum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_maximum() {
  ret <2 x float> <float 0.0, float -1.0>
}

; expect: incorrect
define <2 x float> @src_maximum_slip() {
  %r = call <2 x float> @llvm.maximum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_maximum_slip() {
  ret <2 x float> <float -0.0, float -1.0>
}

; expect: proved
define <2 x float> @src_maximumnum() {
  %r = call <2 x float> @llvm.maximumnum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_maximumnum() {
  ret <2 x float> <float 0.0, float -1.0>
}

; expect: incorrect
define <2 x float> @src_maximumnum_slip() {
  %r = call <2 x float> @llvm.maximumnum(<2 x float> <float 0.0, float -1.0>, <2 x float> <float -0.0, float -2.0>)
  ret <2 x float> %r
}
define <2 x float> @tgt_maximumnum_slip() {
  ret <2 x float> <float -0.0, float -1.0>
}

; expect: proved
define float @src_maxnum_nan(float %x) {
  %r = call float @llvm.maxnum(float %x, float 0x7FF8000000000000)
  ret float %r
}
define float @tgt_maxnum_nan(float %x) {
  ret float %x
}

; expect: incorrect
define float @src_maxnum_nan_slip(float %x) {
  %r = call float @llvm.maximum(float %x, float 0x7FF8000000000000)
  ret float %r
}
define float @tgt_maxnum_nan_slip(float %x) {
  ret float %x
}

; expect: proved
define float @src_maximumnum_signalling() {
  ret float 1.0
}
define float @tgt_maximumnum_signalling() {
  %r = call float @llvm.maximumnum(float 1.0, float 0x7FF4000000000000)
  ret float %r
}

; expect: incorrect
define float @src_maximumnum_signalling_slip() {
  ret float 1.0
}
define float @tgt_maximumnum_signalling_slip() {
  %r = call float @llvm.maxnum(float 1.0, float 0x7FF4000000000000)
  ret float %r
}

; expect: proved
define float @src_ldexp(float %x) {
  %r = call float @llvm.ldexp(float %x, i32 3)
  ret float %r
}
define float @tgt_ldexp(float %x) {
  %r = fmul float %x, 8.0
  ret float %r
}

; expect: incorrect
define float @src_ldexp_slip(float %x) {
  %r = call float @llvm.ldexp(float %x, i32 3)
  ret float %r
}
define float @tgt_ldexp_slip(float %x) {
  %r = fmul float %x, 6.0
  ret float %r
}

; expect: proved
define float @src_ldexp_wide_exponent() {
  %r = call float @llvm.ldexp(float 1.0, i64 4294967296)
  ret float %r
}
define float @tgt_ldexp_wide_exponent() {
  ret float 0x7FF0000000000000
}

; expect: incorrect
define float @src_ldexp_wide_exponent_slip() {
  %r = call float @llvm.ldexp(float 1.0, i64 4294967296)
  ret float %r
}
define float @tgt_ldexp_wide_exponent_slip() {
  ret float 1.0
}

; expect: proved
define { float, i32 } @src_frexp() {
  %r = call { float, i32 } @llvm.frexp(float -12.0)
  ret { float, i32 } %r
}
define { float, i32 } @tgt_frexp() {
  ret { float, i32 } { float -0.75, i32 4 }
}

; expect: incorrect
define { float, i32 } @src_frexp_slip() {
  %r = call { float, i32 } @llvm.frexp(float -12.0)
  ret { float, i32 } %r
}
define { float, i32 } @tgt_frexp_slip() {
  ret { float, i32 } { float -0.75, i32 3 }
}

; expect: proved
define { float, i32 } @src_frexp_subnormal() {
  %r = call { float, i32 } @llvm.frexp(float 0x36B8000000000000)
  ret { float, i32 } %r
}
define { float, i32 } @tgt_frexp_subnormal() {
  ret { float, i32 } { float 0.75, i32 -147 }
}

; expect: incorrect
define { float, i32 } @src_frexp_subnormal_slip() {
  %r = call { float, i32 } @llvm.frexp(float 0x36B8000000000000)
  ret { float, i32 } %r
}
define { float, i32 } @tgt_frexp_subnormal_slip() {
  ret { float, i32 } { float 0.75, i32 -148 }
}

; expect: proved
define i32 @src_frexp_infinite() {
  %p = call { float, i32 } @llvm.frexp(float 0x7FF0000000000000)
  %r = extractvalue { float, i32 } %p, 1
  ret i32 %r
}
define i32 @tgt_frexp_infinite() {
  ret i32 9
}

; expect: incorrect
define i32 @src_frexp_infinite_slip() {
  %p = call { float, i32 } @llvm.frexp(float 0x7FF0000000000000)
  %r = extractvalue { float, i32 } %p, 1
  ret i32 %r
}
define i32 @tgt_frexp_infinite_slip() {
  ret i32 poison
}

; expect: proved
define { float, float } @src_modf() {
  %r = call { float, float } @llvm.modf(float -3.0)
  ret { float, float } %r
}
define { float, float } @tgt_modf() {
  ret { float, float } { float -0.0, float -3.0 }
}

; expect: incorrect
define { float, float } @src_modf_slip() {
  %r = call { float, float } @llvm.modf(float -3.0)
  ret { float, float } %r
}
define { float, float } @tgt_modf_slip() {
  ret { float, float } { float 0.0, float -3.0 }
}

; expect: proved
define i1 @src_canonicalize(float noundef %x) {
  ret i1 false
}
define i1 @tgt_canonicalize(float noundef %x) {
  %c = call float @llvm.canonicalize(float %x)
  %r = call i1 @llvm.is.fpclass(float %c, i32 1)
  ret i1 %r
}

; expect: incorrect
define i1 @src_canonicalize_slip(float noundef %x) {
  ret i1 false
}
define i1 @tgt_canonicalize_slip(float noundef %x) {
  %c = fmul float %x, 1.0
  %r = call i1 @llvm.is.fpclass(float %c, i32 1)
  ret i1 %r
}

; expect: proved
define <3 x i8> @src_fptosi_sat() {
  %r = call <3 x i8> @llvm.fptosi.sat(<3 x float> <float -300.0, float 0x7FF8000000000000, float 300.0>)
  ret <3 x i8> %r
}
define <3 x i8> @tgt_fptosi_sat() {
  ret <3 x i8> <i8 -128, i8 0, i8 127>
}

; expect: incorrect
define <3 x i8> @src_fptosi_sat_slip() {
  %r = call <3 x i8> @llvm.fptosi.sat(<3 x float> <float -300.0, float 0x7FF8000000000000, float 300.0>)
  ret <3 x i8> %r
}
define <3 x i8> @tgt_fptosi_sat_slip() {
  ret <3 x i8> <i8 -128, i8 0, i8 44>
}

; expect: proved
define <3 x i8> @src_fptoui_sat() {
  %r = call <3 x i8> @llvm.fptoui.sat(<3 x float> <float -300.0, float 0x7FF8000000000000, float 300.0>)
  ret <3 x i8> %r
}
define <3 x i8> @tgt_fptoui_sat() {
  ret <3 x i8> <i8 0, i8 0, i8 -1>
}

; expect: incorrect
define <3 x i8> @src_fptoui_sat_slip() {
  %r = call <3 x i8> @llvm.fptoui.sat(<3 x float> <float -300.0, float 0x7FF8000000000000, float 300.0>)
  ret <3 x i8> %r
}
define <3 x i8> @tgt_fptoui_sat_slip() {
  ret <3 x i8> <i8 0, i8 0, i8 127>
}

; expect: proved
define i1 @src_is_subnormal(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 240)
  ret i1 %r
}
define i1 @tgt_is_subnormal(float noundef %x) {
  %a = call float @llvm.fabs(float %x)
  %r = fcmp olt float %a, 0x3810000000000000
  ret i1 %r
}

; expect: incorrect
define i1 @src_is_subnormal_slip(float noundef %x) {
  %r = call i1 @llvm.is.fpclass(float %x, i32 240)
  ret i1 %r
}
define i1 @tgt_is_subnormal_slip(float noundef %x) {
  %a = call float @llvm.fabs(float %x)
  %r = fcmp ole float %a, 0x3810000000000000
  ret i1 %r
}

; expect: proved
define float @src_reduce_fadd(float noundef %x, <2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fadd(float %x, <2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fadd(float noundef %x, <2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %s = fadd float %x, %a
  %r = fadd float %s, %b
  ret float %r
}

; expect: incorrect
define float @src_reduce_fadd_slip(float noundef %x, <2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fadd(float %x, <2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fadd_slip(float noundef %x, <2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %s = fadd float %a, %b
  %r = fadd float %s, %x
  ret float %r
}

; expect: proved
define float @src_reduce_fmul(float noundef %x, <2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fmul(float %x, <2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fmul(float noundef %x, <2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %s = fmul float %x, %a
  %r = fmul float %s, %b
  ret float %r
}

; expect: incorrect
define float @src_reduce_fmul_slip(float noundef %x, <2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fmul(float %x, <2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fmul_slip(float noundef %x, <2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %s = fmul float %a, %b
  %r = fmul float %s, %x
  ret float %r
}

; expect: proved
define float @src_reduce_fmin(<2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fmin(<2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fmin(<2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %r = call float @llvm.minnum(float %a, float %b)
  ret float %r
}

; expect: incorrect
define float @src_reduce_fmin_slip(<2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fmin(<2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fmin_slip(<2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %r = call float @llvm.minimum(float %a, float %b)
  ret float %r
}

; expect: proved
define float @src_reduce_fmax(<2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fmax(<2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fmax(<2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %r = call float @llvm.maxnum(float %a, float %b)
  ret float %r
}

; expect: incorrect
define float @src_reduce_fmax_slip(<2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fmax(<2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fmax_slip(<2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %r = call float @llvm.maximum(float %a, float %b)
  ret float %r
}

; expect: proved
define float @src_reduce_fminimum(<2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fminimum(<2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fminimum(<2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %r = call float @llvm.minimum(float %a, float %b)
  ret float %r
}

; expect: incorrect
define float @src_reduce_fminimum_slip(<2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fminimum(<2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fminimum_slip(<2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %r = call float @llvm.minnum(float %a, float %b)
  ret float %r
}

; expect: proved
define float @src_reduce_fmaximum(<2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fmaximum(<2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fmaximum(<2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %r = call float @llvm.maximum(float %a, float %b)
  ret float %r
}

; expect: incorrect
define float @src_reduce_fmaximum_slip(<2 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fmaximum(<2 x float> %v)
  ret float %r
}
define float @tgt_reduce_fmaximum_slip(<2 x float> noundef %v) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %r = call float @llvm.maxnum(float %a, float %b)
  ret float %r
}

; expect: proved
define float @src_constrained(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_constrained(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd(float %y, float %x, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  ret float %r
}

; expect: incorrect
define float @src_constrained_slip(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fadd(float %x, float %y, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_constrained_slip(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fsub(float %y, float %x, metadata !"round.tonearest", metadata !"fpexcept.ignore")
  ret float %r
}

; expect: proved
define float @src_constrained_zero(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_constrained_zero(float noundef %x) strictfp {
  ret float %x
}

; expect: incorrect
define float @src_constrained_zero_slip(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.fsub(float %x, float 0.0, metadata !"round.downward", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_constrained_zero_slip(float noundef %x) strictfp {
  ret float %x
}

; expect: unknown
define float @src_constrained_direction(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_constrained_direction(float noundef %x, float noundef %y) strictfp {
  %r = call float @llvm.experimental.constrained.fdiv(float %x, float %y, metadata !"round.downward", metadata !"fpexcept.ignore")
  ret float %r
}

; expect: proved
define i1 @src_constrained_compare(float noundef %x, float noundef %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float %x, float %y, metadata !"olt", metadata !"fpexcept.ignore")
  ret i1 %r
}
define i1 @tgt_constrained_compare(float noundef %x, float noundef %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float %y, float %x, metadata !"ogt", metadata !"fpexcept.ignore")
  ret i1 %r
}

; expect: incorrect
define i1 @src_constrained_compare_slip(float noundef %x, float noundef %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float %x, float %y, metadata !"olt", metadata !"fpexcept.ignore")
  ret i1 %r
}
define i1 @tgt_constrained_compare_slip(float noundef %x, float noundef %y) strictfp {
  %r = call i1 @llvm.experimental.constrained.fcmp(float %y, float %x, metadata !"ugt", metadata !"fpexcept.ignore")
  ret i1 %r
}

; A reduction takes its lanes in any order, which shows if one is a signalling NaN.
; expect: incorrect
define float @src_reduce_order(float noundef %a, float noundef %b, float noundef %c) {
  %x = call float @llvm.maxnum(float %a, float %b)
  %r = call float @llvm.maxnum(float %x, float %c)
  ret float %r
}
define float @tgt_reduce_order(float noundef %a, float noundef %b, float noundef %c) {
  %u = insertelement <3 x float> poison, float %a, i32 0
  %v = insertelement <3 x float> %u, float %b, i32 1
  %w = insertelement <3 x float> %v, float %c, i32 2
  %r = call float @llvm.vector.reduce.fmax(<3 x float> %w)
  ret float %r
}

; expect: proved
define float @src_reduce_in_order(<3 x float> %v) {
  %r = call float @llvm.vector.reduce.fmax(<3 x float> %v)
  ret float %r
}
define float @tgt_reduce_in_order(<3 x float> %v) {
  %a = extractelement <3 x float> %v, i32 0
  %b = extractelement <3 x float> %v, i32 1
  %c = extractelement <3 x float> %v, i32 2
  %x = call float @llvm.maxnum(float %a, float %b)
  %r = call float @llvm.maxnum(float %x, float %c)
  ret float %r
}

; expect: proved
define float @src_reduce_to_lesser() {
  %r = call float @llvm.vector.reduce.fmax(<3 x float> <float 0x7FF4000000000000, float 0.0, float 1.0>)
  ret float %r
}
define float @tgt_reduce_to_lesser() {
  ret float 0.0
}

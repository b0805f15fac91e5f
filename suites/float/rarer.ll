; Less common functions and reductions. Each `_slip` pair has one small fault.

declare float @acoshf(float) memory(none) nounwind willreturn
declare float @asinhf(float) memory(none) nounwind willreturn
declare float @atanhf(float) memory(none) nounwind willreturn
declare float @cbrtf(float) memory(none) nounwind willreturn
declare float @expm1f(float) memory(none) nounwind willreturn
declare float @log1pf(float) memory(none) nounwind willreturn

; expect: proved
define float @src_acosh() {
  %r = call float @acoshf(float 1.0)
  ret float %r
}
define float @tgt_acosh() {
  ret float 0.0
}

; expect: incorrect
define float @src_acosh_slip() {
  %r = call float @acoshf(float 1.0)
  ret float %r
}
define float @tgt_acosh_slip() {
  ret float 1.0
}

; expect: proved
define float @src_asinh() {
  %r = call float @asinhf(float -0.0)
  ret float %r
}
define float @tgt_asinh() {
  ret float -0.0
}

; expect: incorrect
define float @src_asinh_slip() {
  %r = call float @asinhf(float -0.0)
  ret float %r
}
define float @tgt_asinh_slip() {
  ret float 0.0
}

; expect: proved
define float @src_atanh() {
  %r = call float @atanhf(float -1.0)
  ret float %r
}
define float @tgt_atanh() {
  ret float 0xFFF0000000000000
}

; expect: incorrect
define float @src_atanh_slip() {
  %r = call float @atanhf(float -1.0)
  ret float %r
}
define float @tgt_atanh_slip() {
  ret float 0x7FF0000000000000
}

; expect: proved
define float @src_cbrt() {
  %r = call float @cbrtf(float 0xFFF0000000000000)
  ret float %r
}
define float @tgt_cbrt() {
  ret float 0xFFF0000000000000
}

; expect: incorrect
define float @src_cbrt_slip() {
  %r = call float @cbrtf(float 0xFFF0000000000000)
  ret float %r
}
define float @tgt_cbrt_slip() {
  ret float 0.0
}

; expect: proved
define float @src_expm1() {
  %r = call float @expm1f(float 0xFFF0000000000000)
  ret float %r
}
define float @tgt_expm1() {
  ret float -1.0
}

; expect: incorrect
define float @src_expm1_slip() {
  %r = call float @expm1f(float 0xFFF0000000000000)
  ret float %r
}
define float @tgt_expm1_slip() {
  ret float 0.0
}

; expect: proved
define float @src_log1p() {
  %r = call float @log1pf(float -1.0)
  ret float %r
}
define float @tgt_log1p() {
  ret float 0xFFF0000000000000
}

; expect: incorrect
define float @src_log1p_slip() {
  %r = call float @log1pf(float -1.0)
  ret float %r
}
define float @tgt_log1p_slip() {
  ret float 0.0
}

; expect: proved
define i1 @src_cbrt_is_finite(float nofpclass(inf) %x) {
  %y = call float @cbrtf(float %x)
  %r = call i1 @llvm.is.fpclass(float %y, i32 516)
  ret i1 %r
}
define i1 @tgt_cbrt_is_finite(float nofpclass(inf) %x) {
  ret i1 false
}

; expect: incorrect
define i1 @src_cbrt_of_infinity(float %x) {
  %y = call float @cbrtf(float %x)
  %r = call i1 @llvm.is.fpclass(float %y, i32 516)
  ret i1 %r
}
define i1 @tgt_cbrt_of_infinity(float %x) {
  ret i1 false
}

; expect: unknown, other than to nearest
define half @src_rounded_down() {
  %r = call half @llvm.fptrunc.round(float 2051.0, metadata !"round.towardzero")
  ret half %r
}
define half @tgt_rounded_down() {
  ret half 2052.0
}

; expect: proved
define float @src_fmaximumnum() {
  %r = call float @llvm.vector.reduce.fmaximumnum(<3 x float> <float 1.0, float 0x7FF8000000000000, float 2.0>)
  ret float %r
}
define float @tgt_fmaximumnum() {
  ret float 2.0
}

; expect: incorrect
define float @src_fmaximumnum_slip() {
  %r = call float @llvm.vector.reduce.fmaximumnum(<3 x float> <float 1.0, float 0x7FF8000000000000, float 2.0>)
  ret float %r
}
define float @tgt_fmaximumnum_slip() {
  ret float 1.0
}

; expect: proved
define float @src_fminimumnum() {
  %r = call float @llvm.vector.reduce.fminimumnum(<3 x float> <float 1.0, float 0x7FF8000000000000, float 2.0>)
  ret float %r
}
define float @tgt_fminimumnum() {
  ret float 1.0
}

; expect: incorrect
define float @src_fminimumnum_slip() {
  %r = call float @llvm.vector.reduce.fminimumnum(<3 x float> <float 1.0, float 0x7FF8000000000000, float 2.0>)
  ret float %r
}
define float @tgt_fminimumnum_slip() {
  ret float 2.0
}

; The regrouped sums may keep the flags that the source has.
; expect: proved
define float @src_regrouped_with_ninf(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz ninf float %x, %y
  %r = fadd reassoc nsz ninf float %s, %z
  ret float %r
}
define float @tgt_regrouped_with_ninf(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz ninf float %y, %z
  %r = fadd reassoc nsz ninf float %s, %x
  ret float %r
}

; expect: incorrect
define float @src_regrouped_gains_nnan(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}
define float @tgt_regrouped_gains_nnan(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz nnan float %y, %z
  %r = fadd reassoc nsz nnan float %s, %x
  ret float %r
}

; expect: proved
define float @src_factored_with_ninf(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul reassoc nsz ninf float %x, %y
  %t = fmul reassoc nsz ninf float %x, %z
  %r = fadd reassoc nsz ninf float %s, %t
  ret float %r
}
define float @tgt_factored_with_ninf(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz ninf float %y, %z
  %r = fmul reassoc nsz ninf float %x, %s
  ret float %r
}

; expect: incorrect
define float @src_regrouped_through_other_poison(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz ninf float %x, %y
  %r = fadd reassoc nsz ninf float %s, %z
  ret float %r
}
define float @tgt_regrouped_through_other_poison(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz nnan ninf float %y, %z
  %r = fadd reassoc nsz nnan ninf float %s, %x
  ret float %r
}

; expect: incorrect
define float @src_other_power(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %s, %y
  ret float %r
}
define float @tgt_other_power(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %s, %x
  ret float %r
}

; expect: incorrect
define float @src_other_factor(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul reassoc nsz float %x, %y
  %r = fmul reassoc nsz float %s, %y
  ret float %r
}
define float @tgt_other_factor(float noundef %x, float noundef %y, float noundef %z) {
  %s = fmul reassoc nsz float %x, %z
  %r = fmul reassoc nsz float %s, %z
  ret float %r
}

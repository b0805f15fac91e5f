; Functions that IEEE 754 does not fix. Each `_slip` pair has one small fault.
; flags: --llvm-version=22

; expect: proved
define float @src_sin(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.sin(float %n)
  ret float %r
}
define float @tgt_sin(float noundef %x) {
  %s = call float @llvm.sin(float %x)
  %r = fneg float %s
  ret float %r
}

; expect: incorrect
define float @src_sin_slip(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.sin(float %n)
  ret float %r
}
define float @tgt_sin_slip(float noundef %x) {
  %s = call float @llvm.sin(float %x)
  ret float %s
}

; expect: proved
define float @src_tan(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.tan(float %n)
  ret float %r
}
define float @tgt_tan(float noundef %x) {
  %s = call float @llvm.tan(float %x)
  %r = fneg float %s
  ret float %r
}

; expect: incorrect
define float @src_tan_slip(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.tan(float %n)
  ret float %r
}
define float @tgt_tan_slip(float noundef %x) {
  %s = call float @llvm.tan(float %x)
  ret float %s
}

; expect: proved
define float @src_asin(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.asin(float %n)
  ret float %r
}
define float @tgt_asin(float noundef %x) {
  %s = call float @llvm.asin(float %x)
  %r = fneg float %s
  ret float %r
}

; expect: incorrect
define float @src_asin_slip(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.asin(float %n)
  ret float %r
}
define float @tgt_asin_slip(float noundef %x) {
  %s = call float @llvm.asin(float %x)
  ret float %s
}

; expect: proved
define float @src_atan(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.atan(float %n)
  ret float %r
}
define float @tgt_atan(float noundef %x) {
  %s = call float @llvm.atan(float %x)
  %r = fneg float %s
  ret float %r
}

; expect: incorrect
define float @src_atan_slip(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.atan(float %n)
  ret float %r
}
define float @tgt_atan_slip(float noundef %x) {
  %s = call float @llvm.atan(float %x)
  ret float %s
}

; expect: proved
define float @src_sinh(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.sinh(float %n)
  ret float %r
}
define float @tgt_sinh(float noundef %x) {
  %s = call float @llvm.sinh(float %x)
  %r = fneg float %s
  ret float %r
}

; expect: incorrect
define float @src_sinh_slip(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.sinh(float %n)
  ret float %r
}
define float @tgt_sinh_slip(float noundef %x) {
  %s = call float @llvm.sinh(float %x)
  ret float %s
}

; expect: proved
define float @src_tanh(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.tanh(float %n)
  ret float %r
}
define float @tgt_tanh(float noundef %x) {
  %s = call float @llvm.tanh(float %x)
  %r = fneg float %s
  ret float %r
}

; expect: incorrect
define float @src_tanh_slip(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.tanh(float %n)
  ret float %r
}
define float @tgt_tanh_slip(float noundef %x) {
  %s = call float @llvm.tanh(float %x)
  ret float %s
}

; expect: proved
define float @src_cos(float noundef %x) {
  %n = call float @llvm.fabs(float %x)
  %r = call float @llvm.cos(float %n)
  ret float %r
}
define float @tgt_cos(float noundef %x) {
  %r = call float @llvm.cos(float %x)
  ret float %r
}

; expect: incorrect
define float @src_cos_slip(float noundef %x) {
  %n = call float @llvm.fabs(float %x)
  %r = call float @llvm.cos(float %n)
  ret float %r
}
define float @tgt_cos_slip(float noundef %x) {
  %r = call float @llvm.sin(float %x)
  ret float %r
}

; expect: proved
define float @src_cosh(float noundef %x) {
  %n = call float @llvm.fabs(float %x)
  %r = call float @llvm.cosh(float %n)
  ret float %r
}
define float @tgt_cosh(float noundef %x) {
  %r = call float @llvm.cosh(float %x)
  ret float %r
}

; expect: incorrect
define float @src_cosh_slip(float noundef %x) {
  %n = call float @llvm.fabs(float %x)
  %r = call float @llvm.cosh(float %n)
  ret float %r
}
define float @tgt_cosh_slip(float noundef %x) {
  %r = call float @llvm.sin(float %x)
  ret float %r
}

; expect: proved
define float @src_acos() {
  %r = call float @llvm.acos(float 1.0)
  ret float %r
}
define float @tgt_acos() {
  ret float 0.0
}

; expect: incorrect
define float @src_acos_slip() {
  %r = call float @llvm.acos(float 1.0)
  ret float %r
}
define float @tgt_acos_slip() {
  ret float -0.0
}

; expect: proved
define i1 @src_exp(float noundef %x) {
  %e = call float @llvm.exp(float %x)
  %r = fcmp ult float %e, 0.0
  ret i1 %r
}
define i1 @tgt_exp(float noundef %x) {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}

; expect: incorrect
define i1 @src_exp_slip(float noundef %x) {
  %e = call float @llvm.exp(float %x)
  %r = fcmp ult float %e, 0.0
  ret i1 %r
}
define i1 @tgt_exp_slip(float noundef %x) {
  %r = fcmp ult float %x, 0.0
  ret i1 %r
}

; expect: proved
define i1 @src_exp2(float noundef %x) {
  %e = call float @llvm.exp2(float %x)
  %r = fcmp ult float %e, 0.0
  ret i1 %r
}
define i1 @tgt_exp2(float noundef %x) {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}

; expect: incorrect
define i1 @src_exp2_slip(float noundef %x) {
  %e = call float @llvm.exp2(float %x)
  %r = fcmp ult float %e, 0.0
  ret i1 %r
}
define i1 @tgt_exp2_slip(float noundef %x) {
  %r = fcmp ult float %x, 0.0
  ret i1 %r
}

; expect: proved
define i1 @src_exp10(float noundef %x) {
  %e = call float @llvm.exp10(float %x)
  %r = fcmp ult float %e, 0.0
  ret i1 %r
}
define i1 @tgt_exp10(float noundef %x) {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}

; expect: incorrect
define i1 @src_exp10_slip(float noundef %x) {
  %e = call float @llvm.exp10(float %x)
  %r = fcmp ult float %e, 0.0
  ret i1 %r
}
define i1 @tgt_exp10_slip(float noundef %x) {
  %r = fcmp ult float %x, 0.0
  ret i1 %r
}

; expect: proved
define i1 @src_log(float noundef %x) {
  %e = call float @llvm.log(float %x)
  %r = fcmp uno float %e, 0.0
  ret i1 %r
}
define i1 @tgt_log(float noundef %x) {
  %r = fcmp ult float %x, 0.0
  ret i1 %r
}

; expect: incorrect
define i1 @src_log_slip(float noundef %x) {
  %e = call float @llvm.log(float %x)
  %r = fcmp uno float %e, 0.0
  ret i1 %r
}
define i1 @tgt_log_slip(float noundef %x) {
  %r = fcmp ule float %x, 0.0
  ret i1 %r
}

; expect: proved
define i1 @src_log2(float noundef %x) {
  %e = call float @llvm.log2(float %x)
  %r = fcmp uno float %e, 0.0
  ret i1 %r
}
define i1 @tgt_log2(float noundef %x) {
  %r = fcmp ult float %x, 0.0
  ret i1 %r
}

; expect: incorrect
define i1 @src_log2_slip(float noundef %x) {
  %e = call float @llvm.log2(float %x)
  %r = fcmp uno float %e, 0.0
  ret i1 %r
}
define i1 @tgt_log2_slip(float noundef %x) {
  %r = fcmp ule float %x, 0.0
  ret i1 %r
}

; expect: proved
define i1 @src_log10(float noundef %x) {
  %e = call float @llvm.log10(float %x)
  %r = fcmp uno float %e, 0.0
  ret i1 %r
}
define i1 @tgt_log10(float noundef %x) {
  %r = fcmp ult float %x, 0.0
  ret i1 %r
}

; expect: incorrect
define i1 @src_log10_slip(float noundef %x) {
  %e = call float @llvm.log10(float %x)
  %r = fcmp uno float %e, 0.0
  ret i1 %r
}
define i1 @tgt_log10_slip(float noundef %x) {
  %r = fcmp ule float %x, 0.0
  ret i1 %r
}

; expect: proved
define float @src_atan2() {
  %r = call float @llvm.atan2(float -0.0, float 1.0)
  ret float %r
}
define float @tgt_atan2() {
  ret float -0.0
}

; expect: incorrect
define float @src_atan2_slip() {
  %r = call float @llvm.atan2(float -0.0, float 1.0)
  ret float %r
}
define float @tgt_atan2_slip() {
  ret float 0.0
}

; expect: proved
define float @src_pow_zero(float noundef %x) {
  %r = call float @llvm.pow(float %x, float 0.0)
  ret float %r
}
define float @tgt_pow_zero(float noundef %x) {
  ret float 1.0
}

; expect: incorrect
define float @src_pow_zero_slip(float noundef %x) {
  %r = call float @llvm.pow(float %x, float 0.0)
  ret float %r
}
define float @tgt_pow_zero_slip(float noundef %x) {
  ret float 0.0
}

; expect: proved
define float @src_pow_two(float noundef %x) {
  %r = call float @llvm.pow(float %x, float 2.0)
  ret float %r
}
define float @tgt_pow_two(float noundef %x) {
  %r = fmul float %x, %x
  ret float %r
}

; expect: incorrect
define float @src_pow_two_slip(float noundef %x) {
  %r = call float @llvm.pow(float %x, float 2.0)
  ret float %r
}
define float @tgt_pow_two_slip(float noundef %x) {
  %r = fadd float %x, %x
  ret float %r
}

; They differ at -0 and at negative infinity.
; expect: incorrect
define float @src_pow_half(float noundef %x) {
  %r = call float @llvm.pow(float %x, float 0.5)
  ret float %r
}
define float @tgt_pow_half(float noundef %x) {
  %r = call float @llvm.sqrt(float %x)
  ret float %r
}

; expect: proved
define float @src_powi_even(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.powi(float %n, i32 4)
  ret float %r
}
define float @tgt_powi_even(float noundef %x) {
  %r = call float @llvm.powi(float %x, i32 4)
  ret float %r
}

; expect: incorrect
define float @src_powi_even_slip(float noundef %x) {
  %n = fneg float %x
  %r = call float @llvm.powi(float %n, i32 4)
  ret float %r
}
define float @tgt_powi_even_slip(float noundef %x) {
  %r = call float @llvm.powi(float %x, i32 3)
  ret float %r
}

; expect: proved
define float @src_sincos(float noundef %x) {
  %p = call { float, float } @llvm.sincos(float %x)
  %r = extractvalue { float, float } %p, 1
  ret float %r
}
define float @tgt_sincos(float noundef %x) {
  %r = call float @llvm.cos(float %x)
  ret float %r
}

; expect: incorrect
define float @src_sincos_slip(float noundef %x) {
  %p = call { float, float } @llvm.sincos(float %x)
  %r = extractvalue { float, float } %p, 1
  ret float %r
}
define float @tgt_sincos_slip(float noundef %x) {
  %r = call float @llvm.sin(float %x)
  ret float %r
}

; expect: proved
define float @src_folded() {
  %r = call float @llvm.sin(float 1.0)
  ret float %r
}
define float @tgt_folded() {
  ret float 0x3FEAED5480000000
}

; expect: unknown
define float @src_folded_slip() {
  %r = call float @llvm.sin(float 1.0)
  ret float %r
}
define float @tgt_folded_slip() {
  ret float 0x3FEAED54A0000000
}

; They agree on every special value.
; expect: unknown
define float @src_unrelated(float noundef %x) {
  %r = call float @llvm.exp(float %x)
  ret float %r
}
define float @tgt_unrelated(float noundef %x) {
  %r = call float @llvm.exp2(float %x)
  ret float %r
}

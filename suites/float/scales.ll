; Exponents and quotients beyond the usual range, and long double.

declare x86_fp80 @fabsl(x86_fp80)
declare double @remquo(double, double, ptr)

; expect: proved
define float @src_factor_overflows() {
  %r = call float @llvm.ldexp.f32.i32(float 0x36A0000000000000, i32 200)
  ret float %r
}
define float @tgt_factor_overflows() {
  ret float 0x4320000000000000
}

; expect: proved
define x86_fp80 @src_long_double(x86_fp80 %x) {
  %r = call x86_fp80 @fabsl(x86_fp80 %x)
  ret x86_fp80 %r
}
define x86_fp80 @tgt_long_double(x86_fp80 %x) {
  %r = call x86_fp80 @llvm.fabs.f80(x86_fp80 %x)
  ret x86_fp80 %r
}

; A double is too short for the sine of an fp128.
; expect: unknown
define fp128 @src_folded_too_narrowly() {
  %r = call fp128 @llvm.sin.f128(fp128 0xL00000000000000003FFF000000000000)
  ret fp128 %r
}
define fp128 @tgt_folded_too_narrowly() {
  %r = fpext double 0x3FEAED548F090CEE to fp128
  ret fp128 %r
}

; expect: proved
define double @src_large_quotient(ptr %q) {
  %r = call double @remquo(double 1001.0, double 1.0, ptr %q)
  ret double %r
}
define double @tgt_large_quotient(ptr %q) {
  store i32 1001, ptr %q
  ret double 0.0
}

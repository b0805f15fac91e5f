; The mathematical functions and errno.

declare double @sqrt(double)
declare double @cos(double)
declare double @erf(double)
declare double @exp2(double)
declare double @ldexp(double, i32)
declare double @pow(double, double)
declare double @fmod(double, double)
declare double @floor(double)
declare double @fmax(double, double)
declare double @fdim(double, double)
declare i32 @ilogb(double)
declare double @logb(double)
declare double @remquo(double, double, ptr)
declare double @frexp(double, ptr)
declare double @modf(double, ptr)
declare double @llvm.sqrt.f64(double)
declare double @llvm.floor.f64(double)
declare double @llvm.maxnum.f64(double, double)

; expect: proved
define double @src_floor(double %x) {
  %r = call double @floor(double %x)
  ret double %r
}
define double @tgt_floor(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

; expect: incorrect
define double @src_errno_lost(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @tgt_errno_lost(double %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

; expect: proved
define double @src_no_errno(double %x) {
  %r = call double @sqrt(double %x) memory(none)
  ret double %r
}
define double @tgt_no_errno(double %x) {
  %r = call double @llvm.sqrt.f64(double %x)
  ret double %r
}

; expect: proved
define double @src_no_nan(double %x) {
  %r = call nnan double @sqrt(double %x)
  ret double %r
}
define double @tgt_no_nan(double %x) {
  %r = call nnan double @llvm.sqrt.f64(double %x)
  ret double %r
}

; expect: incorrect
define double @src_errno_denied(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @tgt_errno_denied(double %x) {
  %r = call double @sqrt(double %x) memory(none)
  ret double %r
}

; expect: proved
define double @src_inferred(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
define double @tgt_inferred(double %x) {
  %r = call double @sqrt(double %x) nounwind willreturn nofree memory(write)
  ret double %r
}

; expect: proved
define double @src_either_zero(double %x, double %y) {
  %r = call double @fmax(double %x, double %y)
  ret double %r
}
define double @tgt_either_zero(double %x, double %y) {
  %r = call nsz double @llvm.maxnum.f64(double %x, double %y)
  ret double %r
}

; expect: proved
define double @src_even(double noundef %x) {
  %m = fneg double %x
  %r = call double @cos(double %m)
  ret double %r
}
define double @tgt_even(double noundef %x) {
  %r = call double @cos(double %x)
  ret double %r
}

; expect: proved, libm
define double @src_folded() {
  %r = call double @erf(double 1.0)
  ret double %r
}
define double @tgt_folded() {
  call double @erf(double 1.0)
  ret double 0x3FEAF767A741088B
}

; expect: proved
define double @src_power_of_two(i32 noundef %n) {
  %x = sitofp i32 %n to double
  %r = call double @exp2(double %x)
  ret double %r
}
define double @tgt_power_of_two(i32 noundef %n) {
  %r = call double @ldexp(double 1.0, i32 %n)
  ret double %r
}

; expect: proved, range error
define double @src_square(double noundef %x) {
  %r = call double @pow(double %x, double 2.0)
  ret double %r
}
define double @tgt_square(double noundef %x) {
  %r = fmul double %x, %x
  ret double %r
}

; No errno is set for a NaN, but the result is one.
; expect: incorrect
define double @src_nan_operand(double nofpclass(inf) %x) {
  %r = call double @fmod(double %x, double 2.0)
  ret double %r
}
define double @tgt_nan_operand(double nofpclass(inf) %x) {
  %r = frem nnan double %x, 2.0
  ret double %r
}

; expect: proved
define double @src_difference() {
  %r = call double @fdim(double 1.0, double 3.0)
  ret double %r
}
define double @tgt_difference() {
  ret double 0.0
}

; expect: proved
define i32 @src_exponent() {
  %r = call i32 @ilogb(double 12.0)
  ret i32 %r
}
define i32 @tgt_exponent() {
  ret i32 3
}

; expect: proved
define double @src_real_exponent() {
  %r = call double @logb(double 0.25)
  ret double %r
}
define double @tgt_real_exponent() {
  ret double -2.0
}

; expect: proved
define double @src_split(ptr %e) {
  %r = call double @frexp(double 12.0, ptr %e)
  ret double %r
}
define double @tgt_split(ptr %e) {
  store i32 4, ptr %e
  ret double 0.75
}

; expect: proved
define double @src_fraction(ptr %w) {
  %r = call double @modf(double -2.5, ptr %w)
  ret double %r
}
define double @tgt_fraction(ptr %w) {
  store double -2.0, ptr %w
  ret double -0.5
}

; expect: proved
define double @src_quotient(ptr %q) {
  %r = call double @remquo(double 29.0, double 3.0, ptr %q)
  ret double %r
}
define double @tgt_quotient(ptr %q) {
  store i32 10, ptr %q
  ret double -1.0
}

; expect: incorrect
define double @src_wrong_quotient(ptr %q) {
  %r = call double @remquo(double 29.0, double 3.0, ptr %q)
  ret double %r
}
define double @tgt_wrong_quotient(ptr %q) {
  store i32 9, ptr %q
  ret double -1.0
}

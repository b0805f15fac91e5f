; The target gives another number, with no poison or undef in play.
; Each target is what opt 22.1.8 makes of its source.
; flags: --llvm-version=22

; opt -passes=instcombine
; expect: incorrect
define float @src_ldexp_narrow(float %x) {
  %r = call float @llvm.ldexp.f32.i4(float %x, i4 -1)
  ret float %r
}
define float @tgt_ldexp_narrow(float %x) {
  %r = fmul float %x, 3.276800e+04
  ret float %r
}

; opt -passes=instcombine
; expect: incorrect, -0.0
define double @src_clamp_zero(float %x) {
  %wide = fpext float %x to double
  %below = fcmp olt double %wide, 0.0
  %same = and i1 %below, %below
  %r = select i1 %same, double 0.0, double %wide
  ret double %r
}
define double @tgt_clamp_zero(float %x) {
  %.inv = fcmp ole float %x, 0.000000e+00
  %r1 = select i1 %.inv, float 0.000000e+00, float %x
  %r = fpext float %r1 to double
  ret double %r
}

; opt -passes=instcombine
; expect: incorrect, inf
define float @src_nsz_divisor(float %x) {
  %q = fdiv float %x, 0.0
  %r = fneg nsz float %q
  ret float %r
}
define float @tgt_nsz_divisor(float %x) {
  %r = fdiv nsz float %x, -0.000000e+00
  ret float %r
}

; opt -passes=instcombine
; expect: incorrect
define i8 @src_swapped_returned(i8 %x) {
  %r = call i8 @llvm.sadd.sat.i8(i8 returned 1, i8 %x)
  ret i8 %r
}
define i8 @tgt_swapped_returned(i8 %x) {
  ret i8 %x
}

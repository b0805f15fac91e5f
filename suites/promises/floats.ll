; What lets floating-point operations be inexact, and what keeps them in their environment.

declare double @rint(double)
declare i32 @fesetround(i32)

; The attribute is a fast-math flag on every operation.
; expect: incorrect
define half @src_no_nans_added(half %x, half %y) {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_no_nans_added(half %x, half %y) "no-nans-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}

; It may be dropped.
; expect: proved
define half @src_no_nans_dropped(half %x, half %y) "no-nans-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_no_nans_dropped(half %x, half %y) "no-nans-fp-math"="false" {
  %r = fadd half %x, %y
  ret half %r
}

; The attribute is a fast-math flag on every operation.
; expect: incorrect
define half @src_no_infs_added(half %x, half %y) {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_no_infs_added(half %x, half %y) "no-infs-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}

; It may be dropped.
; expect: proved
define half @src_no_infs_dropped(half %x, half %y) "no-infs-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_no_infs_dropped(half %x, half %y) "no-infs-fp-math"="false" {
  %r = fadd half %x, %y
  ret half %r
}

; The attribute is a fast-math flag on every operation.
; expect: incorrect
define half @src_no_signed_zeros_added(half %x, half %y) {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_no_signed_zeros_added(half %x, half %y) "no-signed-zeros-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}

; It may be dropped.
; expect: proved
define half @src_no_signed_zeros_dropped(half %x, half %y) "no-signed-zeros-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_no_signed_zeros_dropped(half %x, half %y) "no-signed-zeros-fp-math"="false" {
  %r = fadd half %x, %y
  ret half %r
}

; The attribute is a fast-math flag on every operation.
; expect: incorrect
define half @src_unsafe_added(half %x, half %y) {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_unsafe_added(half %x, half %y) "unsafe-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}

; It may be dropped.
; expect: proved
define half @src_unsafe_dropped(half %x, half %y) "unsafe-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_unsafe_dropped(half %x, half %y) "unsafe-fp-math"="false" {
  %r = fadd half %x, %y
  ret half %r
}

; The attribute is a fast-math flag on every operation.
; expect: incorrect
define half @src_approx_func_added(half %x, half %y) {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_approx_func_added(half %x, half %y) "approx-func-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}

; It may be dropped.
; expect: proved
define half @src_approx_func_dropped(half %x, half %y) "approx-func-fp-math"="true" {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_approx_func_dropped(half %x, half %y) "approx-func-fp-math"="false" {
  %r = fadd half %x, %y
  ret half %r
}

; The attribute is a fast-math flag on every operation.
; expect: incorrect
define half @src_less_precise_fpmad_added(half %x, half %y) {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_less_precise_fpmad_added(half %x, half %y) "less-precise-fpmad"="true" {
  %r = fadd half %x, %y
  ret half %r
}

; It may be dropped.
; expect: proved
define half @src_less_precise_fpmad_dropped(half %x, half %y) "less-precise-fpmad"="true" {
  %r = fadd half %x, %y
  ret half %r
}
define half @tgt_less_precise_fpmad_dropped(half %x, half %y) "less-precise-fpmad"="false" {
  %r = fadd half %x, %y
  ret half %r
}

; It says nothing of integers.
; expect: proved
define i8 @src_licence_unused(i8 %x) {
  ret i8 %x
}
define i8 @tgt_licence_unused(i8 %x) "no-nans-fp-math"="true" {
  ret i8 %x
}

; The quotient may now be inexact.
; expect: incorrect
define float @src_fpmath_added(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}
define float @tgt_fpmath_added(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}

; Or more so.
; expect: incorrect
define float @src_fpmath_loosened(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 1.0}
  ret float %r
}
define float @tgt_fpmath_loosened(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}

; It may be less so.
; expect: proved
define float @src_fpmath_tightened(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}
define float @tgt_fpmath_tightened(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 1.0}
  ret float %r
}

; Or exact.
; expect: proved
define float @src_fpmath_dropped(float %x, float %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}
define float @tgt_fpmath_dropped(float %x, float %y) {
  %r = fdiv float %x, %y
  ret float %r
}

; It belongs to one operation.
; expect: unknown, may have moved
define float @src_fpmath_moved(ptr %p, float %x) {
  %a = fadd float %x, 1.0, !fpmath !{float 2.5}
  store float %a, ptr %p
  %b = fadd float %x, 2.0
  ret float %b
}
define float @tgt_fpmath_moved(ptr %p, float %x) {
  %a = fadd float %x, 1.0
  store float %a, ptr %p
  %b = fadd float %x, 2.0, !fpmath !{float 2.5}
  ret float %b
}

; Of two that merge, the exact one must win.
; expect: unknown, may have moved
define float @src_fpmath_merged(ptr %p, float %x) {
  %a = fadd float %x, 1.0, !fpmath !{float 2.5}
  store float %a, ptr %p
  %b = fadd float %x, 1.0
  ret float %b
}
define float @tgt_fpmath_merged(ptr %p, float %x) {
  %a = fadd float %x, 1.0, !fpmath !{float 2.5}
  store float %a, ptr %p
  ret float %a
}

; Under strictfp the rounding mode is not known.
; expect: incorrect
define double @src_strict_folded() strictfp {
  call i32 @fesetround(i32 1024) strictfp
  %r = call double @rint(double 3.5) strictfp
  ret double %r
}
define double @tgt_strict_folded() strictfp {
  call i32 @fesetround(i32 1024) strictfp
  ret double 4.0
}

; The call may stay.
; expect: proved
define double @src_strict_kept(double %x) strictfp {
  %dead = add i8 1, 2
  %r = call double @rint(double %x) strictfp
  ret double %r
}
define double @tgt_strict_kept(double %x) strictfp {
  %r = call double @rint(double %x) strictfp
  ret double %r
}

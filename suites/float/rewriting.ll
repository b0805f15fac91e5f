; The flags that allow rewriting. Each `_slip` pair lacks the flag or has one small fault.
; flags: --llvm-version=22

; expect: proved
define float @src_regrouped(float %x, float %y, float %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}
define float @tgt_regrouped(float %x, float %y, float %z) {
  %s = fadd float %y, %z
  %r = fadd float %x, %s
  ret float %r
}

; expect: incorrect
define float @src_regrouped_slip(float %x, float %y, float %z) {
  %s = fadd float %x, %y
  %r = fadd float %s, %z
  ret float %r
}
define float @tgt_regrouped_slip(float %x, float %y, float %z) {
  %s = fadd float %y, %z
  %r = fadd float %x, %s
  ret float %r
}

; expect: proved
define float @src_constants(float %x) {
  %s = fmul reassoc float %x, 3.0
  %r = fmul reassoc float %s, 5.0
  ret float %r
}
define float @tgt_constants(float %x) {
  %r = fmul reassoc float %x, 15.0
  ret float %r
}

; expect: incorrect
define float @src_constants_slip(float %x) {
  %s = fmul reassoc float %x, 3.0
  %r = fmul reassoc float %s, 5.0
  ret float %r
}
define float @tgt_constants_slip(float %x) {
  %r = fmul reassoc float %x, 16.0
  ret float %r
}

; expect: proved
define float @src_factored(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %x, %y
  %b = fmul fast float %x, %z
  %r = fsub fast float %a, %b
  ret float %r
}
define float @tgt_factored(float noundef %x, float noundef %y, float noundef %z) {
  %s = fsub fast float %y, %z
  %r = fmul fast float %s, %x
  ret float %r
}

; expect: incorrect
define float @src_factored_slip(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %x, %y
  %b = fmul fast float %x, %z
  %r = fsub fast float %a, %b
  ret float %r
}
define float @tgt_factored_slip(float noundef %x, float noundef %y, float noundef %z) {
  %s = fsub fast float %z, %y
  %r = fmul fast float %s, %x
  ret float %r
}

; expect: proved
define float @src_cancelled(float noundef %x, float noundef %y) {
  %s = fadd reassoc nsz float %x, %y
  %r = fsub reassoc nsz float %s, %y
  ret float %r
}
define float @tgt_cancelled(float noundef %x, float noundef %y) {
  ret float %x
}

; expect: incorrect
define float @src_cancelled_slip(float noundef %x, float noundef %y) {
  %s = fadd reassoc nsz float %x, %y
  %r = fsub reassoc nsz float %s, %y
  ret float %r
}
define float @tgt_cancelled_slip(float noundef %x, float noundef %y) {
  ret float %y
}

; expect: proved
define float @src_kept_flags(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}
define float @tgt_kept_flags(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %y, %z
  %r = fadd reassoc nsz float %x, %s
  ret float %r
}

; expect: incorrect
define float @src_kept_flags_slip(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}
define float @tgt_kept_flags_slip(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %y, %z
  %r = fadd reassoc nsz nnan float %x, %s
  ret float %r
}

; Only the poison of nnan and ninf comes with a rewrite.
; expect: incorrect
define float @src_foreign_poison(float noundef %x, float noundef %y, float noundef %z, i1 noundef %c) {
  %s = fadd fast float %x, %y
  %r = fadd fast float %s, %z
  ret float %r
}
define float @tgt_foreign_poison(float noundef %x, float noundef %y, float noundef %z, i1 noundef %c) {
  %s = fadd fast float %y, %z
  %p = select i1 %c, float %s, float poison
  %r = fadd fast float %x, %p
  ret float %r
}

; LangRef asks for the flag on both, though LLVM does not always.
; expect: unknown
define float @src_one_flag_of_two(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %x, %y
  %r = fadd reassoc nsz float %s, %z
  ret float %r
}
define float @tgt_one_flag_of_two(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %y, %z
  %r = fadd float %x, %s
  ret float %r
}

; expect: unknown
define float @src_fenced(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc nsz float %x, %y
  %f = call float @llvm.arithmetic.fence(float %s)
  %r = fadd reassoc nsz float %f, %z
  ret float %r
}
define float @tgt_fenced(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %y, %z
  %r = fadd float %x, %s
  ret float %r
}

; expect: unknown
define float @src_flag_added(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %x, %y
  %r = fadd float %s, %z
  ret float %r
}
define float @tgt_flag_added(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd reassoc float %x, %y
  %r = fadd reassoc float %s, %z
  ret float %r
}

; expect: proved
define float @src_reciprocal(float noundef %x, float noundef %y) {
  %r = fdiv arcp float %x, %y
  ret float %r
}
define float @tgt_reciprocal(float noundef %x, float noundef %y) {
  %i = fdiv arcp float 1.0, %y
  %r = fmul arcp float %x, %i
  ret float %r
}

; expect: incorrect
define float @src_reciprocal_slip(float noundef %x, float noundef %y) {
  %r = fdiv float %x, %y
  ret float %r
}
define float @tgt_reciprocal_slip(float noundef %x, float noundef %y) {
  %i = fdiv arcp float 1.0, %y
  %r = fmul arcp float %x, %i
  ret float %r
}

; expect: proved
define double @src_rounded_reciprocal(double %x) {
  %r = fdiv arcp double %x, 10.0
  ret double %r
}
define double @tgt_rounded_reciprocal(double %x) {
  %r = fmul arcp double %x, 0.1
  ret double %r
}

; expect: incorrect
define double @src_rounded_reciprocal_slip(double %x) {
  %r = fdiv double %x, 10.0
  ret double %r
}
define double @tgt_rounded_reciprocal_slip(double %x) {
  %r = fmul arcp double %x, 0.1
  ret double %r
}

; expect: proved
define float @src_contracted(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul contract float %x, %y
  %r = fadd contract float %p, %z
  ret float %r
}
define float @tgt_contracted(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}

; expect: incorrect
define float @src_contracted_slip(float noundef %x, float noundef %y, float noundef %z) {
  %p = fmul float %x, %y
  %r = fadd float %p, %z
  ret float %r
}
define float @tgt_contracted_slip(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}

; expect: unknown
define float @src_contract_does_not_regroup(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd contract float %x, %y
  %r = fadd contract float %s, %z
  ret float %r
}
define float @tgt_contract_does_not_regroup(float noundef %x, float noundef %y, float noundef %z) {
  %s = fadd float %y, %z
  %r = fadd float %x, %s
  ret float %r
}

; expect: proved
define float @src_approximated(float noundef %x) {
  %r = call afn float @llvm.pow(float %x, float 3.0)
  ret float %r
}
define float @tgt_approximated(float noundef %x) {
  %s = fmul float %x, %x
  %r = fmul float %s, %x
  ret float %r
}

; expect: unknown
define float @src_approximated_slip(float noundef %x) {
  %r = call float @llvm.pow(float %x, float 3.0)
  ret float %r
}
define float @tgt_approximated_slip(float noundef %x) {
  %s = fmul float %x, %x
  %r = fmul float %s, %x
  ret float %r
}

; expect: proved
define float @src_root_of_square(float noundef %x) {
  %s = fmul fast float %x, %x
  %r = call fast float @llvm.sqrt(float %s)
  ret float %r
}
define float @tgt_root_of_square(float noundef %x) {
  %r = call float @llvm.fabs(float %x)
  ret float %r
}

; expect: incorrect
define float @src_root_of_square_slip(float noundef %x) {
  %s = fmul fast float %x, %x
  %r = call fast float @llvm.sqrt(float %s)
  ret float %r
}
define float @tgt_root_of_square_slip(float noundef %x) {
  ret float %x
}

; expect: proved
define float @src_exponentials(float noundef %x, float noundef %y) {
  %a = call reassoc float @llvm.exp(float %x)
  %b = call reassoc float @llvm.exp(float %y)
  %r = fmul reassoc float %a, %b
  ret float %r
}
define float @tgt_exponentials(float noundef %x, float noundef %y) {
  %s = fadd reassoc float %x, %y
  %r = call reassoc float @llvm.exp(float %s)
  ret float %r
}

; expect: unknown
define float @src_exponentials_slip(float noundef %x, float noundef %y) {
  %a = call reassoc float @llvm.exp(float %x)
  %b = call reassoc float @llvm.exp(float %y)
  %r = fmul reassoc float %a, %b
  ret float %r
}
define float @tgt_exponentials_slip(float noundef %x, float noundef %y) {
  %s = fmul reassoc float %x, %y
  %r = call reassoc float @llvm.exp(float %s)
  ret float %r
}

; expect: proved
define float @src_reduction(<4 x float> noundef %v) {
  %r = call reassoc float @llvm.vector.reduce.fadd(float -0.0, <4 x float> %v)
  ret float %r
}
define float @tgt_reduction(<4 x float> noundef %v) {
  %w = call <4 x float> @llvm.vector.reverse(<4 x float> %v)
  %r = call reassoc float @llvm.vector.reduce.fadd(float -0.0, <4 x float> %w)
  ret float %r
}

; expect: incorrect
define float @src_reduction_slip(<4 x float> noundef %v) {
  %r = call float @llvm.vector.reduce.fadd(float -0.0, <4 x float> %v)
  ret float %r
}
define float @tgt_reduction_slip(<4 x float> noundef %v) {
  %w = call <4 x float> @llvm.vector.reverse(<4 x float> %v)
  %r = call reassoc float @llvm.vector.reduce.fadd(float -0.0, <4 x float> %w)
  ret float %r
}

; An identity holds only on its domain.
; flags: --llvm-version=22

declare float @llvm.sqrt.f32(float)
declare float @llvm.log.f32(float)
declare float @llvm.exp.f32(float)
declare float @llvm.fabs.f32(float)
declare float @llvm.pow.f32(float, float)

; expect: proved
define float @src_roots_merged(float noundef %x, float noundef %y) {
  %a = call fast float @llvm.sqrt.f32(float %x)
  %b = call fast float @llvm.sqrt.f32(float %y)
  %r = fmul fast float %a, %b
  ret float %r
}
define float @tgt_roots_merged(float noundef %x, float noundef %y) {
  %a = fmul fast float %x, %y
  %r = call fast float @llvm.sqrt.f32(float %a)
  ret float %r
}

; For x = y = -1 the source gives 1, and the target poison.
; expect: incorrect
define float @src_root_split(float noundef %x, float noundef %y) {
  %a = fmul fast float %x, %y
  %r = call fast float @llvm.sqrt.f32(float %a)
  ret float %r
}
define float @tgt_root_split(float noundef %x, float noundef %y) {
  %a = call fast float @llvm.sqrt.f32(float %x)
  %b = call fast float @llvm.sqrt.f32(float %y)
  %r = fmul fast float %a, %b
  ret float %r
}

; expect: incorrect
define float @src_logarithm_split(float noundef %x, float noundef %y) {
  %a = fdiv reassoc float %x, %y
  %r = call reassoc float @llvm.log.f32(float %a)
  ret float %r
}
define float @tgt_logarithm_split(float noundef %x, float noundef %y) {
  %a = call reassoc float @llvm.log.f32(float %x)
  %b = call reassoc float @llvm.log.f32(float %y)
  %r = fsub reassoc float %a, %b
  ret float %r
}

; expect: proved
define float @src_square_taken_out(float noundef %x, float noundef %y) {
  %s = fmul fast float %x, %x
  %a = fmul fast float %s, %y
  %r = call fast float @llvm.sqrt.f32(float %a)
  ret float %r
}
define float @tgt_square_taken_out(float noundef %x, float noundef %y) {
  %a = call fast float @llvm.fabs.f32(float %x)
  %b = call fast float @llvm.sqrt.f32(float %y)
  %r = fmul fast float %a, %b
  ret float %r
}

; expect: incorrect
define float @src_sign_lost(float noundef %x, float noundef %y) {
  %a = fmul fast float %x, %x
  %r = call fast float @llvm.sqrt.f32(float %a)
  ret float %r
}
define float @tgt_sign_lost(float noundef %x, float noundef %y) {
  ret float %x
}

; Without nnan, the source gives a NaN for a negative x.
; expect: unknown, reassoc
define float @src_nan_lost(float noundef %x, float noundef %y) {
  %a = call reassoc nsz float @llvm.sqrt.f32(float %x)
  %r = fmul reassoc nsz float %a, %a
  ret float %r
}
define float @tgt_nan_lost(float noundef %x, float noundef %y) {
  ret float %x
}

; For x = -1 and y = 2 the source gives 1, and the target -1.
; expect: incorrect
define float @src_power_of_power(float noundef %x, float noundef %y) {
  %a = call fast float @llvm.pow.f32(float %x, float %y)
  %r = call fast float @llvm.pow.f32(float %a, float 0.5)
  ret float %r
}
define float @tgt_power_of_power(float noundef %x, float noundef %y) {
  %a = fmul fast float %y, 0.5
  %r = call fast float @llvm.pow.f32(float %x, float %a)
  ret float %r
}

; InstCombine does this, though x may be negative.
; expect: proved, may be taken to be positive
define float @src_logarithm_of_power(float noundef %x, float noundef %y) {
  %a = call fast float @llvm.pow.f32(float %x, float %y)
  %r = call fast float @llvm.log.f32(float %a)
  ret float %r
}
define float @tgt_logarithm_of_power(float noundef %x, float noundef %y) {
  %a = call fast float @llvm.log.f32(float %x)
  %r = fmul fast float %y, %a
  ret float %r
}

; expect: incorrect, adds afn
define float @src_afn_added(float noundef %x, float noundef %y) {
  %r = call float @llvm.sqrt.f32(float %x)
  ret float %r
}
define float @tgt_afn_added(float noundef %x, float noundef %y) {
  %r = call afn float @llvm.sqrt.f32(float %x)
  ret float %r
}

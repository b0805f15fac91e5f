; Since LLVM 23, `nsz` frees only the signs of zero operands.
; flags: --llvm-version=23

; expect: incorrect
define float @src_result() {
  %r = fsub nsz float 1.0, 1.0
  ret float %r
}
define float @tgt_result() {
  ret float -0.0
}

; expect: proved
define float @src_operand(float %x) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}
define float @tgt_operand(float %x) {
  ret float %x
}

; expect: incorrect
define float @src_operand_slip(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt_operand_slip(float %x) {
  ret float %x
}

; expect: incorrect
define float @src_absolute() {
  %r = call nsz float @llvm.fabs(float 0.0)
  ret float %r
}
define float @tgt_absolute() {
  ret float -0.0
}

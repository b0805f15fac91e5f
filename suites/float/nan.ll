; Which NaN an operation may return. Each `_slip` pair has one small fault.
; flags: --llvm-version=22

; expect: proved
define float @src_preferred() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt_preferred() {
  ret float 0xFFF8000000000000
}

; expect: incorrect
define float @src_preferred_slip() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}
define float @tgt_preferred_slip() {
  ret float 0xFFF9000000000000
}

; expect: proved
define float @src_quieted() {
  %r = fadd float 0x7FF4000000000000, 1.0
  ret float %r
}
define float @tgt_quieted() {
  ret float 0x7FFC000000000000
}

; expect: incorrect
define float @src_quieted_slip() {
  %r = fadd float 0x7FF4000000000000, 1.0
  ret float %r
}
define float @tgt_quieted_slip() {
  ret float 0x7FFE000000000000
}

; expect: proved
define float @src_unchanged() {
  %r = fadd float 0x7FF4000000000000, 1.0
  ret float %r
}
define float @tgt_unchanged() {
  ret float 0x7FF4000000000000
}

; expect: incorrect
define float @src_unchanged_slip() {
  %r = fadd float 0x7FF4000000000000, 1.0
  ret float %r
}
define float @tgt_unchanged_slip() {
  ret float 0x7FF2000000000000
}

; expect: proved
define float @src_either_operand() {
  %r = fmul float 0x7FF9000000000000, 0x7FFA000000000000
  ret float %r
}
define float @tgt_either_operand() {
  ret float 0x7FFA000000000000
}

; expect: incorrect
define float @src_either_operand_slip() {
  %r = fmul float 0x7FF9000000000000, 0x7FFA000000000000
  ret float %r
}
define float @tgt_either_operand_slip() {
  ret float 0x7FFB000000000000
}

; expect: proved
define i1 @src_stays_quiet(float noundef %x) {
  ret i1 false
}
define i1 @tgt_stays_quiet(float noundef %x) {
  %p = fmul float 0x7FF8000000000000, 2.0
  %r = call i1 @llvm.is.fpclass(float %p, i32 1)
  ret i1 %r
}

; expect: incorrect
define i1 @src_stays_quiet_slip(float noundef %x) {
  ret i1 false
}
define i1 @tgt_stays_quiet_slip(float noundef %x) {
  %p = fmul float %x, 2.0
  %r = call i1 @llvm.is.fpclass(float %p, i32 1)
  ret i1 %r
}

; expect: proved
define double @src_extended() {
  %r = fpext float 0x7FF4000000000000 to double
  ret double %r
}
define double @tgt_extended() {
  ret double 0x7FFC000000000000
}

; expect: incorrect
define double @src_extended_slip() {
  %r = fpext float 0x7FF4000000000000 to double
  ret double %r
}
define double @tgt_extended_slip() {
  ret double 0x7FFC000000000001
}

; expect: proved
define i1 @src_truncated() {
  ret i1 true
}
define i1 @tgt_truncated() {
  %t = fptrunc double 0x7FF0000000000001 to float
  %r = call i1 @llvm.is.fpclass(float %t, i32 3)
  ret i1 %r
}

; expect: incorrect
define i1 @src_truncated_slip() {
  ret i1 true
}
define i1 @tgt_truncated_slip() {
  %t = fptrunc double 0x7FF0000000000001 to float
  %r = call i1 @llvm.is.fpclass(float %t, i32 1)
  ret i1 %r
}

; expect: proved
define i32 @src_sign_only(float noundef %x) {
  %b = bitcast float %x to i32
  %r = xor i32 %b, -2147483648
  ret i32 %r
}
define i32 @tgt_sign_only(float noundef %x) {
  %n = fneg float %x
  %r = bitcast float %n to i32
  ret i32 %r
}

; expect: incorrect
define i32 @src_sign_only_slip(float noundef %x) {
  %b = bitcast float %x to i32
  %r = xor i32 %b, -2147483648
  ret i32 %r
}
define i32 @tgt_sign_only_slip(float noundef %x) {
  %n = fmul float %x, -1.0
  %r = bitcast float %n to i32
  ret i32 %r
}

; Each execution chooses once.
; expect: proved
define i1 @src_one_choice(float noundef %x) {
  ret i1 true
}
define i1 @tgt_one_choice(float noundef %x) {
  %a = fadd float %x, 1.0
  %b = fadd float %x, 1.0
  %i = bitcast float %a to i32
  %j = bitcast float %a to i32
  %r = icmp eq i32 %i, %j
  ret i1 %r
}

; expect: incorrect
define i1 @src_one_choice_slip(float noundef %x) {
  ret i1 true
}
define i1 @tgt_one_choice_slip(float noundef %x) {
  %a = fadd float %x, 1.0
  %b = fadd float %x, 1.0
  %i = bitcast float %a to i32
  %j = bitcast float %b to i32
  %r = icmp eq i32 %i, %j
  ret i1 %r
}

; expect: proved
define float @src_undef_stays_undef() {
  %r = fmul float undef, 1.0
  ret float %r
}
define float @tgt_undef_stays_undef() {
  ret float undef
}

; expect: proved
define float @src_undef_operand(float %x) {
  %r = fadd float %x, undef
  ret float %r
}
define float @tgt_undef_operand(float %x) {
  ret float 0x7FF8000000000000
}

; expect: incorrect
define float @src_undef_operand_slip(float %x) {
  %r = fadd float %x, undef
  ret float %r
}
define float @tgt_undef_operand_slip(float %x) {
  ret float poison
}

; Denormal modes. Each `_slip` pair has one small fault.
; flags: --llvm-version=22

; expect: proved
define float @src_input_keeps_sign() "denormal-fp-math"="ieee,preserve-sign" {
  %r = fmul float 0xB800000000000000, 4.0
  ret float %r
}
define float @tgt_input_keeps_sign() "denormal-fp-math"="ieee,preserve-sign" {
  ret float -0.0
}

; expect: incorrect
define float @src_input_keeps_sign_slip() "denormal-fp-math"="ieee,preserve-sign" {
  %r = fmul float 0xB800000000000000, 4.0
  ret float %r
}
define float @tgt_input_keeps_sign_slip() "denormal-fp-math"="ieee,preserve-sign" {
  ret float 0.0
}

; expect: proved
define float @src_input_positive() "denormal-fp-math"="ieee,positive-zero" {
  %r = fmul float 0xB800000000000000, 4.0
  ret float %r
}
define float @tgt_input_positive() "denormal-fp-math"="ieee,positive-zero" {
  ret float 0.0
}

; expect: incorrect
define float @src_input_positive_slip() "denormal-fp-math"="ieee,positive-zero" {
  %r = fmul float 0xB800000000000000, 4.0
  ret float %r
}
define float @tgt_input_positive_slip() "denormal-fp-math"="ieee,positive-zero" {
  ret float 0xB820000000000000
}

; expect: proved
define float @src_output_flushed() "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}
define float @tgt_output_flushed() "denormal-fp-math"="preserve-sign,ieee" {
  ret float -0.0
}

; expect: incorrect
define float @src_output_flushed_slip() "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}
define float @tgt_output_flushed_slip() "denormal-fp-math"="preserve-sign,ieee" {
  ret float 0.0
}

; expect: proved
define float @src_output_kept() "denormal-fp-math"="preserve-sign,ieee" {
  %r = fmul float 0xB810000000000000, 0.5
  ret float %r
}
define float @tgt_output_kept() "denormal-fp-math"="preserve-sign,ieee" {
  ret float 0xB800000000000000
}

; expect: proved
define i1 @src_compare(float noundef %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_compare(float noundef %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.is.fpclass(float %x, i32 240)
  ret i1 %r
}

; expect: incorrect
define i1 @src_compare_slip(float noundef %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_compare_slip(float noundef %x) "denormal-fp-math"="ieee,preserve-sign" {
  %r = call i1 @llvm.is.fpclass(float %x, i32 96)
  ret i1 %r
}

; expect: incorrect
define i1 @src_dynamic(float noundef %x) "denormal-fp-math"="dynamic,dynamic" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt_dynamic(float noundef %x) "denormal-fp-math"="dynamic,dynamic" {
  %r = call i1 @llvm.is.fpclass(float %x, i32 240)
  ret i1 %r
}

; expect: proved
define float @src_fneg_does_not_flush() "denormal-fp-math"="preserve-sign" {
  %r = fneg float 0xB800000000000000
  ret float %r
}
define float @tgt_fneg_does_not_flush() "denormal-fp-math"="preserve-sign" {
  ret float 0x3800000000000000
}

; expect: incorrect
define float @src_fneg_does_not_flush_slip() "denormal-fp-math"="preserve-sign" {
  %r = fneg float 0xB800000000000000
  ret float %r
}
define float @tgt_fneg_does_not_flush_slip() "denormal-fp-math"="preserve-sign" {
  ret float 0.0
}

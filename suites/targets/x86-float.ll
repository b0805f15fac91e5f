; x86's floating-point intrinsics.

; expect: proved
define <4 x float> @src_minimum(<4 x float> noundef %a, <4 x float> noundef %b) {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}
define <4 x float> @tgt_minimum(<4 x float> noundef %a, <4 x float> noundef %b) {
  %c = fcmp olt <4 x float> %a, %b
  %r = select <4 x i1> %c, <4 x float> %a, <4 x float> %b
  ret <4 x float> %r
}

; expect: incorrect
define <4 x float> @src_minimum_of_nan(<4 x float> noundef %a, <4 x float> noundef %b) {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}
define <4 x float> @tgt_minimum_of_nan(<4 x float> noundef %a, <4 x float> noundef %b) {
  %c = fcmp ult <4 x float> %a, %b
  %r = select <4 x i1> %c, <4 x float> %a, <4 x float> %b
  ret <4 x float> %r
}

; expect: proved
define <4 x float> @src_lowest_lane(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse.max.ss(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}
define <4 x float> @tgt_lowest_lane(<4 x float> %a, <4 x float> %b) {
  %s = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> <i32 0, i32 poison, i32 poison, i32 poison>
  %r = call <4 x float> @llvm.x86.sse.max.ss(<4 x float> %a, <4 x float> %s)
  ret <4 x float> %r
}

; expect: incorrect
define <4 x float> @src_lowest_lane_poison(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse.max.ss(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}
define <4 x float> @tgt_lowest_lane_poison(<4 x float> %a, <4 x float> %b) {
  %s = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> <i32 poison, i32 poison, i32 poison, i32 poison>
  %r = call <4 x float> @llvm.x86.sse.max.ss(<4 x float> %a, <4 x float> %s)
  ret <4 x float> %r
}

; expect: incorrect
define <4 x float> @src_flag_on_call(<4 x float> %a, <4 x float> %b) {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}
define <4 x float> @tgt_flag_on_call(<4 x float> %a, <4 x float> %b) {
  %r = call nnan <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

; expect: proved
define i32 @src_equal(<4 x float> %a) {
  %r = call i32 @llvm.x86.sse.ucomieq.ss(<4 x float> %a, <4 x float> zeroinitializer)
  ret i32 %r
}
define i32 @tgt_equal(<4 x float> %a) {
  %x = extractelement <4 x float> %a, i32 0
  %c = fcmp oeq float %x, 0.0
  %r = zext i1 %c to i32
  ret i32 %r
}

; expect: incorrect
define i32 @src_equal_unordered(<4 x float> %a) {
  %r = call i32 @llvm.x86.sse.ucomieq.ss(<4 x float> %a, <4 x float> zeroinitializer)
  ret i32 %r
}
define i32 @tgt_equal_unordered(<4 x float> %a) {
  %x = extractelement <4 x float> %a, i32 0
  %c = fcmp ueq float %x, 0.0
  %r = zext i1 %c to i32
  ret i32 %r
}

; expect: incorrect
define i32 @src_conversion_out_of_range(<4 x float> %a) {
  %r = call i32 @llvm.x86.sse.cvttss2si(<4 x float> %a)
  ret i32 %r
}
define i32 @tgt_conversion_out_of_range(<4 x float> %a) {
  %x = extractelement <4 x float> %a, i32 0
  %r = fptosi float %x to i32
  ret i32 %r
}

; expect: proved
define <8 x double> @src_current_direction(<8 x double> %a, <8 x double> %b) {
  %r = call <8 x double> @llvm.x86.avx512.add.pd.512(<8 x double> %a, <8 x double> %b, i32 4)
  ret <8 x double> %r
}
define <8 x double> @tgt_current_direction(<8 x double> %a, <8 x double> %b) {
  %r = fadd <8 x double> %a, %b
  ret <8 x double> %r
}

; The current direction may be any.
; expect: unknown
define <4 x float> @src_strict_direction(<4 x float> %a) strictfp {
  %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 4) strictfp
  ret <4 x float> %r
}
define <4 x float> @tgt_strict_direction(<4 x float> %a) strictfp {
  %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 0) strictfp
  ret <4 x float> %r
}

; expect: unknown, up to the processor
define <4 x float> @src_estimate() {
  %r = call <4 x float> @llvm.x86.sse.rcp.ps(<4 x float> splat (float 2.0))
  ret <4 x float> %r
}
define <4 x float> @tgt_estimate() {
  ret <4 x float> splat (float 0.5)
}

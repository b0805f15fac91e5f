; The intrinsics of targets.
; Each target is what opt 22.1.8 makes of its source.
; flags: --llvm-version=22

; opt -mtriple=x86_64 -passes=instcombine
; expect: incorrect, poison
define <16 x i8> @src_blend_wide(<16 x i8> %a, <16 x i8> %b, <4 x i1> %c) {
  %s = sext <4 x i1> %c to <4 x i32>
  %m = bitcast <4 x i32> %s to <16 x i8>
  %r = call <16 x i8> @llvm.x86.sse41.pblendvb(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_blend_wide(<16 x i8> %a, <16 x i8> %b, <4 x i1> %c) {
  %x = bitcast <16 x i8> %a to <4 x i32>
  %y = bitcast <16 x i8> %b to <4 x i32>
  %s = select <4 x i1> %c, <4 x i32> %y, <4 x i32> %x
  %r = bitcast <4 x i32> %s to <16 x i8>
  ret <16 x i8> %r
}

; opt -mtriple=x86_64 -passes=instcombine
; expect: incorrect, poison
define <16 x i8> @src_undef_control(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> undef)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_undef_control(<16 x i8> %a) {
  ret <16 x i8> poison
}

; opt -passes=instcombine
; expect: incorrect
define i64 @src_parity(<vscale x 2 x i64> %a) {
  %r = call i64 @llvm.aarch64.sve.eorv(<vscale x 2 x i1> splat (i1 true), <vscale x 2 x i64> %a)
  ret i64 %r
}
define i64 @tgt_parity(<vscale x 2 x i64> %a) {
  ret i64 0
}

; opt -mtriple=x86_64 -passes=instcombine
; expect: incorrect, noundef
define i32 @src_unused_lane_noundef(<4 x float> %a, <4 x float> %b) {
  %splat = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> zeroinitializer
  %r = call i32 @llvm.x86.sse.comieq.ss(<4 x float> %a, <4 x float> noundef %splat)
  ret i32 %r
}
define i32 @tgt_unused_lane_noundef(<4 x float> %a, <4 x float> %b) {
  %r = call i32 @llvm.x86.sse.comieq.ss(<4 x float> %a, <4 x float> noundef %b)
  ret i32 %r
}

; opt -mtriple=x86_64 -passes=instcombine
; expect: incorrect, poison
define <16 x i8> @src_unused_bits_range(<16 x i8> %table, <16 x i8> %control) {
  %set = or <16 x i8> %control, splat (i8 16)
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %table, <16 x i8> range(i8 1, 0) %set)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_unused_bits_range(<16 x i8> %table, <16 x i8> %control) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %table, <16 x i8> range(i8 1, 0) %control)
  ret <16 x i8> %r
}

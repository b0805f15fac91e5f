; Fast-math flags apply to the result of a masked load as to that of any call.

declare <2 x float> @llvm.masked.load.v2f32.p0(ptr, <2 x i1>, <2 x float>)

; expect: incorrect, poison
define <2 x float> @src_nnan_added(ptr %p, <2 x i1> noundef %mask) {
  %v = call <2 x float> @llvm.masked.load.v2f32.p0(ptr align 4 %p, <2 x i1> %mask, <2 x float> zeroinitializer)
  ret <2 x float> %v
}
define <2 x float> @tgt_nnan_added(ptr %p, <2 x i1> noundef %mask) {
  %v = call nnan <2 x float> @llvm.masked.load.v2f32.p0(ptr align 4 %p, <2 x i1> %mask, <2 x float> zeroinitializer)
  ret <2 x float> %v
}

; Pairs whose lanes depend on each other, so that a small `vscale` says nothing of a large one.

; expect: incorrect
define <vscale x 1 x i8> @src_fourth_lane() {
  %s = call <vscale x 1 x i8> @llvm.stepvector()
  %r = urem <vscale x 1 x i8> %s, splat (i8 3)
  ret <vscale x 1 x i8> %r
}
define <vscale x 1 x i8> @tgt_fourth_lane() {
  %s = call <vscale x 1 x i8> @llvm.stepvector()
  ret <vscale x 1 x i8> %s
}

; expect: bounded
define <vscale x 1 x i8> @src_far_lane() {
  %s = call <vscale x 1 x i8> @llvm.stepvector()
  %r = urem <vscale x 1 x i8> %s, splat (i8 100)
  ret <vscale x 1 x i8> %r
}
define <vscale x 1 x i8> @tgt_far_lane() {
  %s = call <vscale x 1 x i8> @llvm.stepvector()
  ret <vscale x 1 x i8> %s
}

; expect: bounded
define <vscale x 1 x i8> @src_reversed_twice(<vscale x 1 x i8> %v) {
  %a = call <vscale x 1 x i8> @llvm.vector.reverse(<vscale x 1 x i8> %v)
  %r = call <vscale x 1 x i8> @llvm.vector.reverse(<vscale x 1 x i8> %a)
  ret <vscale x 1 x i8> %r
}
define <vscale x 1 x i8> @tgt_reversed_twice(<vscale x 1 x i8> %v) {
  ret <vscale x 1 x i8> %v
}

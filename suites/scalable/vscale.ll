; Scalable vectors. Each `_slip` pair has one small fault.
; flags: --llvm-version=22

; expect: proved
define <vscale x 2 x i8> @src_lanewise(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %s = add <vscale x 2 x i8> %v, %w
  %r = sub <vscale x 2 x i8> %s, %w
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_lanewise(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  ret <vscale x 2 x i8> %v
}

; expect: incorrect
define <vscale x 2 x i8> @src_lanewise_slip(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %s = add <vscale x 2 x i8> %v, %w
  %r = sub <vscale x 2 x i8> %s, %w
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_lanewise_slip(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  ret <vscale x 2 x i8> %w
}

; expect: proved
define <vscale x 2 x i8> @src_intrinsic(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %r = call <vscale x 2 x i8> @llvm.umin(<vscale x 2 x i8> %v, <vscale x 2 x i8> splat (i8 -1))
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_intrinsic(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  ret <vscale x 2 x i8> %v
}

; expect: incorrect
define <vscale x 2 x i8> @src_intrinsic_slip(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %r = call <vscale x 2 x i8> @llvm.smin(<vscale x 2 x i8> %v, <vscale x 2 x i8> splat (i8 -1))
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_intrinsic_slip(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  ret <vscale x 2 x i8> %v
}

; expect: proved
define <vscale x 2 x i8> @src_splat(<vscale x 2 x i8> %v, i8 noundef %x) {
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i32 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = add <vscale x 2 x i8> %v, %s
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_splat(<vscale x 2 x i8> %v, i8 noundef %x) {
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i32 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = add <vscale x 2 x i8> %s, %v
  ret <vscale x 2 x i8> %r
}

; expect: incorrect
define <vscale x 2 x i8> @src_splat_slip(<vscale x 2 x i8> %v, i8 noundef %x) {
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i32 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = add <vscale x 2 x i8> %v, %s
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_splat_slip(<vscale x 2 x i8> %v, i8 noundef %x) {
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i32 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = add nsw <vscale x 2 x i8> %s, %v
  ret <vscale x 2 x i8> %r
}

; One choice serves every lane, so the lanes are not independent.
; expect: bounded
define <vscale x 2 x i1> @src_shared_choice(<vscale x 2 x i8> %v) {
  %x = freeze i8 poison
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i32 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = icmp ne <vscale x 2 x i8> %v, %s
  ret <vscale x 2 x i1> %r
}
define <vscale x 2 x i1> @tgt_shared_choice(<vscale x 2 x i8> %v) {
  %x = freeze i8 poison
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i32 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = icmp ne <vscale x 2 x i8> %s, %v
  ret <vscale x 2 x i1> %r
}

; expect: bounded
define <vscale x 2 x i8> @src_reversed_twice(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %a)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_reversed_twice(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  ret <vscale x 2 x i8> %v
}

; expect: incorrect
define <vscale x 2 x i8> @src_reversed_twice_slip(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %a)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_reversed_twice_slip(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  ret <vscale x 2 x i8> %w
}

; expect: proved
define <vscale x 2 x i8> @src_range_exhausted(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) vscale_range(1,4) {
  %a = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %v)
  %r = call <vscale x 2 x i8> @llvm.vector.reverse(<vscale x 2 x i8> %a)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_range_exhausted(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) vscale_range(1,4) {
  ret <vscale x 2 x i8> %v
}

; The lane exists once vscale is 2.
; expect: incorrect
define i8 @src_later_lane(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  %r = extractelement <vscale x 2 x i8> %v, i32 2
  ret i8 %r
}
define i8 @tgt_later_lane(<vscale x 2 x i8> %v, <vscale x 2 x i8> %w) {
  ret i8 poison
}

; expect: proved
define i32 @src_vscale() vscale_range(2,2) {
  %r = call i32 @llvm.vscale()
  ret i32 %r
}
define i32 @tgt_vscale() vscale_range(2,2) {
  ret i32 2
}

; expect: incorrect
define i32 @src_vscale_slip() vscale_range(2,2) {
  %r = call i32 @llvm.vscale()
  ret i32 %r
}
define i32 @tgt_vscale_slip() vscale_range(2,2) {
  ret i32 1
}

; expect: incorrect
define i32 @src_vscale_varies() {
  %r = call i32 @llvm.vscale()
  ret i32 %r
}
define i32 @tgt_vscale_varies() {
  ret i32 1
}

; expect: proved
define i8 @src_scaled_part(<vscale x 4 x i8> %v) vscale_range(2,2) {
  %p = call <vscale x 2 x i8> @llvm.vector.extract(<vscale x 4 x i8> %v, i64 2)
  %r = extractelement <vscale x 2 x i8> %p, i32 0
  ret i8 %r
}
define i8 @tgt_scaled_part(<vscale x 4 x i8> %v) vscale_range(2,2) {
  %r = extractelement <vscale x 4 x i8> %v, i32 4
  ret i8 %r
}

; expect: incorrect
define i8 @src_scaled_part_slip(<vscale x 4 x i8> %v) vscale_range(2,2) {
  %p = call <vscale x 2 x i8> @llvm.vector.extract(<vscale x 4 x i8> %v, i64 2)
  %r = extractelement <vscale x 2 x i8> %p, i32 0
  ret i8 %r
}
define i8 @tgt_scaled_part_slip(<vscale x 4 x i8> %v) vscale_range(2,2) {
  %r = extractelement <vscale x 4 x i8> %v, i32 2
  ret i8 %r
}

; Each lane of a splat picks from an undef scalar by itself.
; expect: proved
define <vscale x 2 x i8> @src_sum_of_splats(i8 %x, i8 %y) {
  %i = insertelement <vscale x 2 x i8> poison, i8 %x, i32 0
  %s = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %j = insertelement <vscale x 2 x i8> poison, i8 %y, i32 0
  %t = shufflevector <vscale x 2 x i8> %j, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  %r = add <vscale x 2 x i8> %s, %t
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_sum_of_splats(i8 %x, i8 %y) {
  %sum = add i8 %x, %y
  %i = insertelement <vscale x 2 x i8> poison, i8 %sum, i32 0
  %r = shufflevector <vscale x 2 x i8> %i, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  ret <vscale x 2 x i8> %r
}

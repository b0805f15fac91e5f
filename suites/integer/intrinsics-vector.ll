; Intrinsics on the lanes of vectors. Each `_slip` pair has one small fault.
; flags: --llvm-version=22

; expect: proved
define i8 @src_reduce_add(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.add(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_add(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = add i8 %a, %b
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_add_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.add(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_add_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = or i8 %a, %b
  ret i8 %r
}

; expect: proved
define i8 @src_reduce_mul(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.mul(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_mul(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = mul i8 %a, %b
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_mul_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.mul(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_mul_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = and i8 %a, %b
  ret i8 %r
}

; expect: proved
define i8 @src_reduce_and(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.and(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_and(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = and i8 %a, %b
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_and_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.and(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_and_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = or i8 %a, %b
  ret i8 %r
}

; expect: proved
define i8 @src_reduce_or(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.or(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_or(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = or i8 %a, %b
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_or_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.or(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_or_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = xor i8 %a, %b
  ret i8 %r
}

; expect: proved
define i8 @src_reduce_xor(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.xor(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_xor(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = xor i8 %a, %b
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_xor_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.xor(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_xor_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = or i8 %a, %b
  ret i8 %r
}

; expect: proved
define i8 @src_reduce_smin(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smin(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_smin(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.smin(i8 %a, i8 %b)
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_smin_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smin(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_smin_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.umin(i8 %a, i8 %b)
  ret i8 %r
}

; expect: proved
define i8 @src_reduce_smax(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smax(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_smax(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.smax(i8 %a, i8 %b)
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_smax_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smax(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_smax_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.umax(i8 %a, i8 %b)
  ret i8 %r
}

; expect: proved
define i8 @src_reduce_umin(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.umin(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_umin(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.umin(i8 %a, i8 %b)
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_umin_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.umin(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_umin_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.smin(i8 %a, i8 %b)
  ret i8 %r
}

; expect: proved
define i8 @src_reduce_umax(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.umax(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_umax(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.umax(i8 %a, i8 %b)
  ret i8 %r
}

; expect: incorrect
define i8 @src_reduce_umax_slip(<2 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.umax(<2 x i8> %v)
  ret i8 %r
}
define i8 @tgt_reduce_umax_slip(<2 x i8> %v) {
  %a = extractelement <2 x i8> %v, i32 0
  %b = extractelement <2 x i8> %v, i32 1
  %r = call i8 @llvm.smax(i8 %a, i8 %b)
  ret i8 %r
}

; expect: proved
define i8 @src_old_reduce(<4 x i8> %v) {
  %r = call i8 @llvm.experimental.vector.reduce.add.v4i8(<4 x i8> %v)
  ret i8 %r
}
define i8 @tgt_old_reduce(<4 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.add(<4 x i8> %v)
  ret i8 %r
}

; expect: incorrect
define i8 @src_old_reduce_slip(<4 x i8> %v) {
  %r = call i8 @llvm.experimental.vector.reduce.add.v4i8(<4 x i8> %v)
  ret i8 %r
}
define i8 @tgt_old_reduce_slip(<4 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.xor(<4 x i8> %v)
  ret i8 %r
}

; expect: proved
define <4 x i8> @src_reverse(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.reverse(<4 x i8> %v)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_reverse(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_reverse_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.reverse(<4 x i8> %v)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_reverse_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 3, i32 1, i32 2, i32 0>
  ret <4 x i8> %r
}

; expect: proved
define <2 x i8> @src_extract(<4 x i8> %v, <4 x i8> %w) {
  %r = call <2 x i8> @llvm.vector.extract(<4 x i8> %v, i64 2)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_extract(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <2 x i32> <i32 2, i32 3>
  ret <2 x i8> %r
}

; expect: incorrect
define <2 x i8> @src_extract_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = call <2 x i8> @llvm.vector.extract(<4 x i8> %v, i64 2)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_extract_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %r
}

; expect: proved
define <4 x i8> @src_splice(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.splice(<4 x i8> %v, <4 x i8> %w, i32 -1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_splice_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.splice(<4 x i8> %v, <4 x i8> %w, i32 -1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i8> %r
}

; expect: proved
define <4 x i8> @src_splice_left(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.splice.left(<4 x i8> %v, <4 x i8> %w, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice_left(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_splice_left_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.splice.left(<4 x i8> %v, <4 x i8> %w, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice_left_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i8> %r
}

; expect: proved
define <4 x i8> @src_splice_right(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.splice.right(<4 x i8> %v, <4 x i8> %w, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice_right(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_splice_right_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.vector.splice.right(<4 x i8> %v, <4 x i8> %w, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_splice_right_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i8> %r
}

; expect: proved
define <8 x i8> @src_interleave(<4 x i8> %v, <4 x i8> %w) {
  %r = call <8 x i8> @llvm.vector.interleave2(<4 x i8> %v, <4 x i8> %w)
  ret <8 x i8> %r
}
define <8 x i8> @tgt_interleave(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  ret <8 x i8> %r
}

; expect: incorrect
define <8 x i8> @src_interleave_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = call <8 x i8> @llvm.vector.interleave2(<4 x i8> %v, <4 x i8> %w)
  ret <8 x i8> %r
}
define <8 x i8> @tgt_interleave_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <8 x i32> <i32 4, i32 0, i32 5, i32 1, i32 6, i32 2, i32 7, i32 3>
  ret <8 x i8> %r
}

; expect: proved
define <4 x i8> @src_insert(<4 x i8> %v, <4 x i8> %w) {
  %p = shufflevector <4 x i8> %v, <4 x i8> %w, <2 x i32> <i32 4, i32 5>
  %r = call <4 x i8> @llvm.vector.insert(<4 x i8> %v, <2 x i8> %p, i64 2)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_insert(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 0, i32 1, i32 4, i32 5>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_insert_slip(<4 x i8> %v, <4 x i8> %w) {
  %p = shufflevector <4 x i8> %v, <4 x i8> %w, <2 x i32> <i32 4, i32 5>
  %r = call <4 x i8> @llvm.vector.insert(<4 x i8> %v, <2 x i8> %p, i64 2)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_insert_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 4, i32 5, i32 2, i32 3>
  ret <4 x i8> %r
}

; expect: proved
define <2 x i8> @src_deinterleave(<4 x i8> %v, <4 x i8> %w) {
  %p = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2(<4 x i8> %v)
  %r = extractvalue { <2 x i8>, <2 x i8> } %p, 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_deinterleave(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <2 x i32> <i32 1, i32 3>
  ret <2 x i8> %r
}

; expect: incorrect
define <2 x i8> @src_deinterleave_slip(<4 x i8> %v, <4 x i8> %w) {
  %p = call { <2 x i8>, <2 x i8> } @llvm.vector.deinterleave2(<4 x i8> %v)
  %r = extractvalue { <2 x i8>, <2 x i8> } %p, 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_deinterleave_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <2 x i32> <i32 2, i32 3>
  ret <2 x i8> %r
}

; expect: proved
define <4 x i8> @src_compress(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.experimental.vector.compress(<4 x i8> %v, <4 x i1> <i1 false, i1 true, i1 false, i1 true>, <4 x i8> %w)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_compress(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 3, i32 6, i32 7>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_compress_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = call <4 x i8> @llvm.experimental.vector.compress(<4 x i8> %v, <4 x i1> <i1 false, i1 true, i1 false, i1 true>, <4 x i8> %w)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_compress_slip(<4 x i8> %v, <4 x i8> %w) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 3, i32 4, i32 5>
  ret <4 x i8> %r
}

; expect: proved
define i8 @src_last_active(<4 x i8> %v, i8 %x) {
  %r = call i8 @llvm.experimental.vector.extract.last.active(<4 x i8> %v, <4 x i1> <i1 false, i1 true, i1 false, i1 true>, i8 %x)
  ret i8 %r
}
define i8 @tgt_last_active(<4 x i8> %v, i8 %x) {
  %r = extractelement <4 x i8> %v, i32 3
  ret i8 %r
}

; expect: incorrect
define i8 @src_last_active_slip(<4 x i8> %v, i8 %x) {
  %r = call i8 @llvm.experimental.vector.extract.last.active(<4 x i8> %v, <4 x i1> <i1 false, i1 true, i1 false, i1 true>, i8 %x)
  ret i8 %r
}
define i8 @tgt_last_active_slip(<4 x i8> %v, i8 %x) {
  %r = extractelement <4 x i8> %v, i32 1
  ret i8 %r
}

; expect: proved
define <4 x i1> @src_match(<4 x i8> %v) {
  %r = call <4 x i1> @llvm.experimental.vector.match(<4 x i8> %v, <1 x i8> <i8 7>, <4 x i1> <i1 false, i1 true, i1 false, i1 true>)
  ret <4 x i1> %r
}
define <4 x i1> @tgt_match(<4 x i8> %v) {
  %e = icmp eq <4 x i8> %v, splat (i8 7)
  %r = select <4 x i1> <i1 false, i1 true, i1 false, i1 true>, <4 x i1> %e, <4 x i1> zeroinitializer
  ret <4 x i1> %r
}

; expect: incorrect
define <4 x i1> @src_match_slip(<4 x i8> %v) {
  %r = call <4 x i1> @llvm.experimental.vector.match(<4 x i8> %v, <1 x i8> <i8 7>, <4 x i1> <i1 false, i1 true, i1 false, i1 true>)
  ret <4 x i1> %r
}
define <4 x i1> @tgt_match_slip(<4 x i8> %v) {
  %e = icmp eq <4 x i8> %v, splat (i8 7)
  %r = select <4 x i1> <i1 false, i1 true, i1 false, i1 true>, <4 x i1> %e, <4 x i1> %e
  ret <4 x i1> %r
}

; expect: proved
define <4 x i8> @src_stepvector() {
  %r = call <4 x i8> @llvm.stepvector()
  ret <4 x i8> %r
}
define <4 x i8> @tgt_stepvector() {
  ret <4 x i8> <i8 0, i8 1, i8 2, i8 3>
}

; expect: incorrect
define <4 x i8> @src_stepvector_slip() {
  %r = call <4 x i8> @llvm.stepvector()
  ret <4 x i8> %r
}
define <4 x i8> @tgt_stepvector_slip() {
  ret <4 x i8> <i8 0, i8 1, i8 2, i8 4>
}

; expect: proved
define i1 @src_active_lane_mask(i8 noundef %x, i8 noundef %y) {
  %m = call <4 x i1> @llvm.get.active.lane.mask(i8 %x, i8 %y)
  %r = extractelement <4 x i1> %m, i32 3
  ret i1 %r
}
define i1 @tgt_active_lane_mask(i8 noundef %x, i8 noundef %y) {
  %i = call i8 @llvm.uadd.sat(i8 %x, i8 3)
  %r = icmp ult i8 %i, %y
  ret i1 %r
}

; expect: incorrect
define i1 @src_active_lane_mask_slip(i8 noundef %x, i8 noundef %y) {
  %m = call <4 x i1> @llvm.get.active.lane.mask(i8 %x, i8 %y)
  %r = extractelement <4 x i1> %m, i32 3
  ret i1 %r
}
define i1 @tgt_active_lane_mask_slip(i8 noundef %x, i8 noundef %y) {
  %i = add i8 %x, 3
  %r = icmp ult i8 %i, %y
  ret i1 %r
}

; expect: proved
define i4 @src_cttz_elts(<4 x i1> noundef %m) {
  %r = call i4 @llvm.experimental.cttz.elts(<4 x i1> %m, i1 false)
  ret i4 %r
}
define i4 @tgt_cttz_elts(<4 x i1> noundef %m) {
  %b = bitcast <4 x i1> %m to i4
  %r = call i4 @llvm.cttz(i4 %b, i1 false)
  ret i4 %r
}

; expect: incorrect
define i4 @src_cttz_elts_slip(<4 x i1> noundef %m) {
  %r = call i4 @llvm.experimental.cttz.elts(<4 x i1> %m, i1 false)
  ret i4 %r
}
define i4 @tgt_cttz_elts_slip(<4 x i1> noundef %m) {
  %b = bitcast <4 x i1> %m to i4
  %r = call i4 @llvm.cttz(i4 %b, i1 true)
  ret i4 %r
}

; expect: proved
define <4 x i8> @src_vp_add(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.add(<4 x i8> %v, <4 x i8> %w, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_add(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = add <4 x i8> %v, %w
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_add_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.add(<4 x i8> %v, <4 x i8> %w, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_add_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = add nsw <4 x i8> %v, %w
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_disabled_lanes(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = add <4 x i8> %v, %w
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_disabled_lanes(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.add(<4 x i8> %v, <4 x i8> %w, <4 x i1> splat (i1 true), i32 3)
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_too_long(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  ret <4 x i8> poison
}
define <4 x i8> @tgt_vp_too_long(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.add(<4 x i8> %v, <4 x i8> %w, <4 x i1> %m, i32 5)
  ret <4 x i8> %r
}

; A disabled lane does not divide.
; expect: proved
define <4 x i8> @src_vp_udiv(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  ret <4 x i8> poison
}
define <4 x i8> @tgt_vp_udiv(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.udiv(<4 x i8> %v, <4 x i8> %w, <4 x i1> %m, i32 0)
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_udiv_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  ret <4 x i8> poison
}
define <4 x i8> @tgt_vp_udiv_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.udiv(<4 x i8> %v, <4 x i8> %w, <4 x i1> %m, i32 1)
  ret <4 x i8> %r
}

; expect: proved
define <4 x i8> @src_vp_abs(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.abs(<4 x i8> %v, i1 false, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_abs(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.abs(<4 x i8> %v, i1 false)
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_abs_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.abs(<4 x i8> %v, i1 false, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_abs_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.abs(<4 x i8> %v, i1 true)
  ret <4 x i8> %r
}

; expect: proved
define <4 x i1> @src_vp_icmp(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i1> @llvm.vp.icmp(<4 x i8> %v, <4 x i8> %w, metadata !"ult", <4 x i1> %m, i32 %n)
  ret <4 x i1> %r
}
define <4 x i1> @tgt_vp_icmp(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = icmp ult <4 x i8> %v, %w
  ret <4 x i1> %r
}

; expect: incorrect
define <4 x i1> @src_vp_icmp_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i1> @llvm.vp.icmp(<4 x i8> %v, <4 x i8> %w, metadata !"ult", <4 x i1> %m, i32 %n)
  ret <4 x i1> %r
}
define <4 x i1> @tgt_vp_icmp_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = icmp slt <4 x i8> %v, %w
  ret <4 x i1> %r
}

; expect: proved
define <4 x i16> @src_vp_sext(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i16> @llvm.vp.sext(<4 x i8> %v, <4 x i1> %m, i32 %n)
  ret <4 x i16> %r
}
define <4 x i16> @tgt_vp_sext(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = sext <4 x i8> %v to <4 x i16>
  ret <4 x i16> %r
}

; expect: incorrect
define <4 x i16> @src_vp_sext_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i16> @llvm.vp.sext(<4 x i8> %v, <4 x i1> %m, i32 %n)
  ret <4 x i16> %r
}
define <4 x i16> @tgt_vp_sext_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = zext <4 x i8> %v to <4 x i16>
  ret <4 x i16> %r
}

; expect: proved
define <4 x i8> @src_vp_select(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.select(<4 x i1> %m, <4 x i8> %v, <4 x i8> %w, i32 %n)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_select(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = select <4 x i1> %m, <4 x i8> %v, <4 x i8> %w
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_select_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.select(<4 x i1> %m, <4 x i8> %v, <4 x i8> %w, i32 %n)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_select_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = select <4 x i1> %m, <4 x i8> %w, <4 x i8> %v
  ret <4 x i8> %r
}

; expect: proved
define <4 x i8> @src_vp_merge(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.merge(<4 x i1> splat (i1 true), <4 x i8> %v, <4 x i8> %w, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_merge(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 0, i32 5, i32 6, i32 7>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_merge_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.vp.merge(<4 x i1> splat (i1 true), <4 x i8> %v, <4 x i8> %w, i32 1)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_merge_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
  ret <4 x i8> %r
}

; expect: proved
define i8 @src_vp_reduce(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call i8 @llvm.vp.reduce.add(i8 1, <4 x i8> %v, <4 x i1> <i1 false, i1 true, i1 false, i1 true>, i32 3)
  ret i8 %r
}
define i8 @tgt_vp_reduce(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %a = extractelement <4 x i8> %v, i32 1
  %r = add i8 %a, 1
  ret i8 %r
}

; expect: incorrect
define i8 @src_vp_reduce_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call i8 @llvm.vp.reduce.add(i8 1, <4 x i8> %v, <4 x i1> <i1 false, i1 true, i1 false, i1 true>, i32 3)
  ret i8 %r
}
define i8 @tgt_vp_reduce_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %a = extractelement <4 x i8> %v, i32 1
  %r = add i8 %a, 0
  ret i8 %r
}

; expect: proved
define i32 @src_vp_cttz_elts(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call i32 @llvm.vp.cttz.elts(<4 x i1> zeroinitializer, i1 false, <4 x i1> %m, i32 %n)
  ret i32 %r
}
define i32 @tgt_vp_cttz_elts(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  ret i32 %n
}

; expect: incorrect
define i32 @src_vp_cttz_elts_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call i32 @llvm.vp.cttz.elts(<4 x i1> zeroinitializer, i1 false, <4 x i1> %m, i32 %n)
  ret i32 %r
}
define i32 @tgt_vp_cttz_elts_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  ret i32 4
}

; expect: proved
define <4 x i8> @src_vp_reverse(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.experimental.vp.reverse(<4 x i8> %v, <4 x i1> %m, i32 3)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_reverse(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 2, i32 1, i32 0, i32 7>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_reverse_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.experimental.vp.reverse(<4 x i8> %v, <4 x i1> %m, i32 3)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_reverse_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i8> %r
}

; expect: proved
define <4 x i8> @src_vp_splice(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.experimental.vp.splice(<4 x i8> %v, <4 x i8> %w, i32 -1, <4 x i1> %m, i32 2, i32 3)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_splice(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 1, i32 4, i32 5, i32 0>
  ret <4 x i8> %r
}

; expect: incorrect
define <4 x i8> @src_vp_splice_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.experimental.vp.splice(<4 x i8> %v, <4 x i8> %w, i32 -1, <4 x i1> %m, i32 2, i32 3)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_splice_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 3, i32 4, i32 5, i32 0>
  ret <4 x i8> %r
}

; expect: proved
define <4 x i8> @src_vp_splat(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.experimental.vp.splat(i8 3, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_splat(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  ret <4 x i8> splat (i8 3)
}

; expect: incorrect
define <4 x i8> @src_vp_splat_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  %r = call <4 x i8> @llvm.experimental.vp.splat(i8 3, <4 x i1> %m, i32 %n)
  ret <4 x i8> %r
}
define <4 x i8> @tgt_vp_splat_slip(<4 x i8> noundef %v, <4 x i8> noundef %w, <4 x i1> noundef %m, i32 noundef %n) {
  ret <4 x i8> splat (i8 4)
}

; expect: proved
define <2 x float> @src_vp_fsub(<2 x float> noundef %v, <2 x float> noundef %w, <2 x i1> noundef %m, i32 noundef %n) {
  %r = call <2 x float> @llvm.vp.fsub(<2 x float> %v, <2 x float> %w, <2 x i1> %m, i32 %n)
  ret <2 x float> %r
}
define <2 x float> @tgt_vp_fsub(<2 x float> noundef %v, <2 x float> noundef %w, <2 x i1> noundef %m, i32 noundef %n) {
  %r = fsub <2 x float> %v, %w
  ret <2 x float> %r
}

; expect: incorrect
define <2 x float> @src_vp_fsub_slip(<2 x float> noundef %v, <2 x float> noundef %w, <2 x i1> noundef %m, i32 noundef %n) {
  %r = call <2 x float> @llvm.vp.fsub(<2 x float> %v, <2 x float> %w, <2 x i1> %m, i32 %n)
  ret <2 x float> %r
}
define <2 x float> @tgt_vp_fsub_slip(<2 x float> noundef %v, <2 x float> noundef %w, <2 x i1> noundef %m, i32 noundef %n) {
  %r = fsub <2 x float> %w, %v
  ret <2 x float> %r
}

; x86's integer intrinsics: a right and a wrong rewrite of each family.

; expect: proved
define <4 x i32> @src_long_shift(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %a, i32 200)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_long_shift(<4 x i32> %a) {
  %r = ashr <4 x i32> %a, splat (i32 31)
  ret <4 x i32> %r
}

; expect: incorrect
define <4 x i32> @src_long_shift_wraps(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %a, i32 200)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_long_shift_wraps(<4 x i32> %a) {
  %r = ashr <4 x i32> %a, splat (i32 8)
  ret <4 x i32> %r
}

; expect: incorrect
define <4 x i32> @src_count_has_64_bits(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> %a, <4 x i32> <i32 1, i32 1, i32 0, i32 0>)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_count_has_64_bits(<4 x i32> %a) {
  %r = shl <4 x i32> %a, splat (i32 1)
  ret <4 x i32> %r
}

; A long shift gives zero, and no poison.
; expect: incorrect
define <4 x i32> @src_variable_shift(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> %a, <4 x i32> %b)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_variable_shift(<4 x i32> %a, <4 x i32> %b) {
  %r = shl <4 x i32> %a, %b
  ret <4 x i32> %r
}

; expect: proved
define i16 @src_pack(<4 x i32> %a) {
  %p = call <8 x i16> @llvm.x86.sse41.packusdw(<4 x i32> %a, <4 x i32> splat (i32 -1))
  %r = extractelement <8 x i16> %p, i32 4
  ret i16 %r
}
define i16 @tgt_pack(<4 x i32> %a) {
  ret i16 0
}

; expect: incorrect
define i16 @src_pack_is_signed(<4 x i32> %a) {
  %p = call <8 x i16> @llvm.x86.sse41.packusdw(<4 x i32> %a, <4 x i32> splat (i32 -1))
  %r = extractelement <8 x i16> %p, i32 4
  ret i16 %r
}
define i16 @tgt_pack_is_signed(<4 x i32> %a) {
  ret i16 -1
}

; expect: proved
define <4 x float> @src_permute(<4 x float> %a) {
  %r = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %a, <4 x i32> <i32 7, i32 2, i32 1, i32 0>)
  ret <4 x float> %r
}
define <4 x float> @tgt_permute(<4 x float> %a) {
  %r = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x float> %r
}

; expect: incorrect
define <4 x float> @src_permute_past_end(<4 x float> %a) {
  %r = call <4 x float> @llvm.x86.avx.vpermilvar.ps(<4 x float> %a, <4 x i32> <i32 7, i32 2, i32 1, i32 0>)
  ret <4 x float> %r
}
define <4 x float> @tgt_permute_past_end(<4 x float> %a) {
  %r = shufflevector <4 x float> %a, <4 x float> poison, <4 x i32> <i32 7, i32 2, i32 1, i32 0>
  ret <4 x float> %r
}

; expect: proved
define <16 x i8> @src_cleared_bytes(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> splat (i8 -125))
  ret <16 x i8> %r
}
define <16 x i8> @tgt_cleared_bytes(<16 x i8> %a) {
  ret <16 x i8> zeroinitializer
}

; expect: incorrect
define <16 x i8> @src_cleared_bytes_are_no_poison(<16 x i8> %a) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> splat (i8 -125))
  ret <16 x i8> %r
}
define <16 x i8> @tgt_cleared_bytes_are_no_poison(<16 x i8> %a) {
  ret <16 x i8> poison
}

; expect: proved
define <16 x i8> @src_blend(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m) {
  %r = call <16 x i8> @llvm.x86.sse41.pblendvb(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_blend(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m) {
  %c = icmp slt <16 x i8> %m, zeroinitializer
  %r = select <16 x i1> %c, <16 x i8> %b, <16 x i8> %a
  ret <16 x i8> %r
}

; expect: incorrect
define <16 x i8> @src_blend_by_any_bit(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m) {
  %r = call <16 x i8> @llvm.x86.sse41.pblendvb(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m)
  ret <16 x i8> %r
}
define <16 x i8> @tgt_blend_by_any_bit(<16 x i8> %a, <16 x i8> %b, <16 x i8> %m) {
  %c = icmp ne <16 x i8> %m, zeroinitializer
  %r = select <16 x i1> %c, <16 x i8> %b, <16 x i8> %a
  ret <16 x i8> %r
}

; expect: proved
define i32 @src_horizontal(<4 x i32> %a, <4 x i32> %b) {
  %h = call <4 x i32> @llvm.x86.ssse3.phadd.d.128(<4 x i32> %a, <4 x i32> %b)
  %r = extractelement <4 x i32> %h, i32 2
  ret i32 %r
}
define i32 @tgt_horizontal(<4 x i32> %a, <4 x i32> %b) {
  %x = extractelement <4 x i32> %b, i32 0
  %y = extractelement <4 x i32> %b, i32 1
  %r = add i32 %x, %y
  ret i32 %r
}

; expect: incorrect
define i32 @src_horizontal_of_first(<4 x i32> %a, <4 x i32> %b) {
  %h = call <4 x i32> @llvm.x86.ssse3.phadd.d.128(<4 x i32> %a, <4 x i32> %b)
  %r = extractelement <4 x i32> %h, i32 2
  ret i32 %r
}
define i32 @tgt_horizontal_of_first(<4 x i32> %a, <4 x i32> %b) {
  %x = extractelement <4 x i32> %a, i32 0
  %y = extractelement <4 x i32> %a, i32 1
  %r = add i32 %x, %y
  ret i32 %r
}

; expect: proved
define <8 x i16> @src_high_half(<8 x i16> %a) {
  %r = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %a, <8 x i16> splat (i16 1))
  ret <8 x i16> %r
}
define <8 x i16> @tgt_high_half(<8 x i16> %a) {
  %r = ashr <8 x i16> %a, splat (i16 15)
  ret <8 x i16> %r
}

; expect: incorrect
define <8 x i16> @src_high_half_unsigned(<8 x i16> %a) {
  %r = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %a, <8 x i16> splat (i16 1))
  ret <8 x i16> %r
}
define <8 x i16> @tgt_high_half_unsigned(<8 x i16> %a) {
  %r = lshr <8 x i16> %a, splat (i16 15)
  ret <8 x i16> %r
}

; expect: incorrect
define <8 x i16> @src_mixed_signs_commute(<16 x i8> noundef %a) {
  %r = call <8 x i16> @llvm.x86.ssse3.pmadd.ub.sw.128(<16 x i8> %a, <16 x i8> splat (i8 1))
  ret <8 x i16> %r
}
define <8 x i16> @tgt_mixed_signs_commute(<16 x i8> noundef %a) {
  %r = call <8 x i16> @llvm.x86.ssse3.pmadd.ub.sw.128(<16 x i8> splat (i8 1), <16 x i8> %a)
  ret <8 x i16> %r
}

; expect: proved
define <2 x i64> @src_carryless(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %a, <2 x i64> %b, i8 1)
  ret <2 x i64> %r
}
define <2 x i64> @tgt_carryless(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %b, <2 x i64> %a, i8 16)
  ret <2 x i64> %r
}

; expect: incorrect
define <2 x i64> @src_carryless_halves(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %a, <2 x i64> %b, i8 1)
  ret <2 x i64> %r
}
define <2 x i64> @tgt_carryless_halves(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.pclmulqdq(<2 x i64> %b, <2 x i64> %a, i8 1)
  ret <2 x i64> %r
}

; expect: proved
define <4 x i32> @src_truth_table(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, i32 192)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_truth_table(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %r = and <4 x i32> %a, %b
  ret <4 x i32> %r
}

; expect: incorrect
define <4 x i32> @src_truth_table_order(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, i32 192)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_truth_table_order(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %r = and <4 x i32> %c, %b
  ret <4 x i32> %r
}

; expect: proved
define i32 @src_signs(<4 x float> %a) {
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %a)
  ret i32 %r
}
define i32 @tgt_signs(<4 x float> %a) {
  %i = bitcast <4 x float> %a to <4 x i32>
  %c = icmp slt <4 x i32> %i, zeroinitializer
  %m = bitcast <4 x i1> %c to i4
  %r = zext i4 %m to i32
  ret i32 %r
}

; expect: incorrect
define i32 @src_signs_by_value(<4 x float> %a) {
  %r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %a)
  ret i32 %r
}
define i32 @tgt_signs_by_value(<4 x float> %a) {
  %i = bitcast <4 x float> %a to <4 x i32>
  %c = fcmp olt <4 x float> %a, zeroinitializer
  %m = bitcast <4 x i1> %c to i4
  %r = zext i4 %m to i32
  ret i32 %r
}

; expect: proved
define i32 @src_bit_field(i32 %a) {
  %r = call i32 @llvm.x86.bmi.bextr.32(i32 %a, i32 2052)
  ret i32 %r
}
define i32 @tgt_bit_field(i32 %a) {
  %s = lshr i32 %a, 4
  %r = and i32 %s, 255
  ret i32 %r
}

; expect: incorrect
define i32 @src_bit_field_length(i32 %a) {
  %r = call i32 @llvm.x86.bmi.bextr.32(i32 %a, i32 2052)
  ret i32 %r
}
define i32 @tgt_bit_field_length(i32 %a) {
  %s = lshr i32 %a, 4
  %r = and i32 %s, 15
  ret i32 %r
}

; expect: proved
define i32 @src_deposit(i32 %a) {
  %r = call i32 @llvm.x86.bmi.pdep.32(i32 %a, i32 240)
  ret i32 %r
}
define i32 @tgt_deposit(i32 %a) {
  %s = shl i32 %a, 4
  %r = and i32 %s, 240
  ret i32 %r
}

; expect: incorrect
define i32 @src_deposit_is_no_mask(i32 %a) {
  %r = call i32 @llvm.x86.bmi.pdep.32(i32 %a, i32 240)
  ret i32 %r
}
define i32 @tgt_deposit_is_no_mask(i32 %a) {
  %s = shl i32 %a, 4
  %r = and i32 %a, 240
  ret i32 %r
}

; expect: proved
define i32 @src_carry(i8 %c, i32 %a) {
  %s = call {i8, i32} @llvm.x86.addcarry.32(i8 %c, i32 %a, i32 0)
  %r = extractvalue {i8, i32} %s, 1
  ret i32 %r
}
define i32 @tgt_carry(i8 %c, i32 %a) {
  %n = icmp ne i8 %c, 0
  %z = zext i1 %n to i32
  %r = add i32 %a, %z
  ret i32 %r
}

; expect: incorrect
define i32 @src_carry_is_low_bit(i8 %c, i32 %a) {
  %s = call {i8, i32} @llvm.x86.addcarry.32(i8 %c, i32 %a, i32 0)
  %r = extractvalue {i8, i32} %s, 1
  ret i32 %r
}
define i32 @tgt_carry_is_low_bit(i8 %c, i32 %a) {
  %n = trunc i8 %c to i1
  %z = zext i1 %n to i32
  %r = add i32 %a, %z
  ret i32 %r
}

; expect: proved
define i64 @src_extract_field(<2 x i64> %a) {
  %f = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, i8 0, i8 0)
  %r = extractelement <2 x i64> %f, i32 0
  ret i64 %r
}
define i64 @tgt_extract_field(<2 x i64> %a) {
  %r = extractelement <2 x i64> %a, i32 0
  ret i64 %r
}

; expect: incorrect
define i64 @src_extract_field_upper(<2 x i64> %a) {
  %f = call <2 x i64> @llvm.x86.sse4a.extrqi(<2 x i64> %a, i8 0, i8 0)
  %r = extractelement <2 x i64> %f, i32 0
  ret i64 %r
}
define i64 @tgt_extract_field_upper(<2 x i64> %a) {
  %r = extractelement <2 x i64> %a, i32 1
  ret i64 %r
}

; expect: proved
define <4 x i32> @src_masked_load(ptr %p, <4 x i1> %c) {
  %m = sext <4 x i1> %c to <4 x i32>
  %r = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> %m)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_masked_load(ptr %p, <4 x i1> %c) {
  %r = call <4 x i32> @llvm.masked.load(ptr align 1 %p, <4 x i1> %c, <4 x i32> zeroinitializer)
  ret <4 x i32> %r
}

; expect: incorrect
define <4 x i32> @src_masked_load_fills_zero(ptr %p, <4 x i1> %c) {
  %m = sext <4 x i1> %c to <4 x i32>
  %r = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> %m)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_masked_load_fills_zero(ptr %p, <4 x i1> %c) {
  %r = call <4 x i32> @llvm.masked.load(ptr align 1 %p, <4 x i1> %c, <4 x i32> poison)
  ret <4 x i32> %r
}

; expect: proved
define void @src_masked_store(ptr %p, <4 x i32> %a) {
  call void @llvm.x86.avx2.maskstore.d(ptr %p, <4 x i32> <i32 -1, i32 1, i32 0, i32 0>, <4 x i32> %a)
  ret void
}
define void @tgt_masked_store(ptr %p, <4 x i32> %a) {
  %x = extractelement <4 x i32> %a, i32 0
  store i32 %x, ptr %p, align 1
  ret void
}

; expect: incorrect
define void @src_masked_store_whole(ptr %p, <4 x i32> %a) {
  call void @llvm.x86.avx2.maskstore.d(ptr %p, <4 x i32> <i32 -1, i32 1, i32 0, i32 0>, <4 x i32> %a)
  ret void
}
define void @tgt_masked_store_whole(ptr %p, <4 x i32> %a) {
  %x = extractelement <4 x i32> %a, i32 0
  store <4 x i32> %a, ptr %p, align 1
  ret void
}

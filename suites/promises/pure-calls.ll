; Calls that write nothing, or only through their arguments.

declare i8 @sum(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare i8 @sum_and_look(ptr) memory(argmem: read) nounwind willreturn
declare noundef i8 @compute(i8) memory(none) nounwind willreturn
declare void @update(ptr captures(none), i8) memory(argmem: readwrite) nounwind willreturn nosync
declare i8 @scalar(i8) memory(none) nounwind willreturn
declare <2 x i8> @vector(<2 x i8>) memory(none) nounwind willreturn

; A callee cannot tell a copy from its original.
; expect: proved
define i8 @src_original(ptr align 2 %p) {
  %a = alloca i16, align 2
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %r = call i8 @sum(ptr %a)
  ret i8 %r
}
define i8 @tgt_original(ptr align 2 %p) {
  %r = call i8 @sum(ptr %p)
  ret i8 %r
}

; Unless that has changed.
; expect: incorrect
define i8 @src_original_changed(ptr align 2 %p) {
  %a = alloca i16, align 2
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  store i8 0, ptr %p
  %r = call i8 @sum(ptr %a)
  ret i8 %r
}
define i8 @tgt_original_changed(ptr align 2 %p) {
  store i8 0, ptr %p
  %r = call i8 @sum(ptr %p)
  ret i8 %r
}

; Or is less aligned.
; expect: incorrect
define i8 @src_original_misaligned(ptr %p) {
  %a = alloca i16, align 2
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %r = call i8 @sum(ptr %a)
  ret i8 %r
}
define i8 @tgt_original_misaligned(ptr %p) {
  %r = call i8 @sum(ptr %p)
  ret i8 %r
}

; Or it may look at the address.
; expect: incorrect
define i8 @src_original_address(ptr align 2 %p) {
  %a = alloca i16, align 2
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 2, i1 false)
  %r = call i8 @sum_and_look(ptr %a)
  ret i8 %r
}
define i8 @tgt_original_address(ptr align 2 %p) {
  %r = call i8 @sum_and_look(ptr %p)
  ret i8 %r
}

; Two calls may see different values of undef.
; expect: incorrect
define i8 @src_repeated_undef(i8 %x) {
  %a = call i8 @compute(i8 %x)
  %r = xor i8 %a, %a
  ret i8 %r
}
define i8 @tgt_repeated_undef(i8 %x) {
  %a = call i8 @compute(i8 %x)
  %b = call i8 @compute(i8 %x)
  %r = xor i8 %a, %b
  ret i8 %r
}

; With a defined operand they agree.
; expect: proved
define i8 @src_repeated_defined(i8 noundef %x) {
  %a = call i8 @compute(i8 %x)
  %r = xor i8 %a, %a
  ret i8 %r
}
define i8 @tgt_repeated_defined(i8 noundef %x) {
  %a = call i8 @compute(i8 %x)
  %b = call i8 @compute(i8 %x)
  %r = xor i8 %a, %b
  ret i8 %r
}

; Calls on separate objects commute.
; expect: proved
define void @src_swapped_apart(ptr noalias %p, ptr noalias %q) {
  call void @update(ptr %p, i8 0)
  call void @update(ptr %q, i8 0)
  ret void
}
define void @tgt_swapped_apart(ptr noalias %p, ptr noalias %q) {
  call void @update(ptr %q, i8 0)
  call void @update(ptr %p, i8 0)
  ret void
}

; The objects may be one.
; expect: incorrect
define void @src_swapped_aliased(ptr %p, ptr %q) {
  call void @update(ptr %p, i8 0)
  call void @update(ptr %q, i8 0)
  ret void
}
define void @tgt_swapped_aliased(ptr %p, ptr %q) {
  call void @update(ptr %q, i8 0)
  call void @update(ptr %p, i8 0)
  ret void
}

; Here they are.
; expect: incorrect
define void @src_swapped_same(ptr noalias %p) {
  call void @update(ptr %p, i8 0)
  call void @update(ptr %p, i8 1)
  ret void
}
define void @tgt_swapped_same(ptr noalias %p) {
  call void @update(ptr %p, i8 1)
  call void @update(ptr %p, i8 0)
  ret void
}

; A vector variant computes the scalar function in each lane.
; expect: proved
define <2 x i8> @src_variant(<2 x i8> noundef %x) {
  %a = extractelement <2 x i8> %x, i32 0
  %b = extractelement <2 x i8> %x, i32 1
  %c = call i8 @scalar(i8 %a) "vector-function-abi-variant"="_ZGV_LLVM_N2v_scalar(vector)"
  %d = call i8 @scalar(i8 %b) "vector-function-abi-variant"="_ZGV_LLVM_N2v_scalar(vector)"
  %e = insertelement <2 x i8> poison, i8 %c, i32 0
  %r = insertelement <2 x i8> %e, i8 %d, i32 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_variant(<2 x i8> noundef %x) {
  %r = call <2 x i8> @vector(<2 x i8> %x)
  ret <2 x i8> %r
}

; Each in its own.
; expect: incorrect
define <2 x i8> @src_variant_crossed(<2 x i8> noundef %x) {
  %a = extractelement <2 x i8> %x, i32 0
  %b = extractelement <2 x i8> %x, i32 1
  %c = call i8 @scalar(i8 %a) "vector-function-abi-variant"="_ZGV_LLVM_N2v_scalar(vector)"
  %d = call i8 @scalar(i8 %b) "vector-function-abi-variant"="_ZGV_LLVM_N2v_scalar(vector)"
  %e = insertelement <2 x i8> poison, i8 %c, i32 1
  %r = insertelement <2 x i8> %e, i8 %d, i32 0
  ret <2 x i8> %r
}
define <2 x i8> @tgt_variant_crossed(<2 x i8> noundef %x) {
  %r = call <2 x i8> @vector(<2 x i8> %x)
  ret <2 x i8> %r
}

; The source must name it.
; expect: incorrect
define <2 x i8> @src_variant_invented(<2 x i8> noundef %x) {
  %a = extractelement <2 x i8> %x, i32 0
  %b = extractelement <2 x i8> %x, i32 1
  %c = call i8 @scalar(i8 %a)
  %d = call i8 @scalar(i8 %b)
  %e = insertelement <2 x i8> poison, i8 %c, i32 0
  %r = insertelement <2 x i8> %e, i8 %d, i32 1
  ret <2 x i8> %r
}
define <2 x i8> @tgt_variant_invented(<2 x i8> noundef %x) {
  %r = call <2 x i8> @vector(<2 x i8> %x)
  ret <2 x i8> %r
}

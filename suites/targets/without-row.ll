; An intrinsic without a row is an unknown call, and the ground of no counterexample.

declare <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64>, <2 x i64>) nounwind willreturn memory(none)

; expect: proved
define <2 x i64> @src_passed_through(<2 x i64> %a, <2 x i64> %b) {
  %x = xor <2 x i64> %a, zeroinitializer
  %r = call <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64> %x, <2 x i64> %b)
  ret <2 x i64> %r
}
define <2 x i64> @tgt_passed_through(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64> %a, <2 x i64> %b)
  ret <2 x i64> %r
}

; expect: unknown, known only by its effects
define <2 x i64> @src_other_operands(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64> %a, <2 x i64> %b)
  ret <2 x i64> %r
}
define <2 x i64> @tgt_other_operands(<2 x i64> %a, <2 x i64> %b) {
  %r = call <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64> %b, <2 x i64> %a)
  ret <2 x i64> %r
}

; expect: unknown, known only by its effects
define void @src_store_past_fence(ptr %p) {
  store i8 1, ptr %p
  call void @llvm.x86.sse2.mfence()
  ret void
}
define void @tgt_store_past_fence(ptr %p) {
  call void @llvm.x86.sse2.mfence()
  store i8 1, ptr %p
  ret void
}

; expect: unknown, known only by its effects
define i64 @src_counter_read_once() {
  %a = call i64 @llvm.x86.rdtsc()
  %b = call i64 @llvm.x86.rdtsc()
  %r = sub i64 %b, %a
  ret i64 %r
}
define i64 @tgt_counter_read_once() {
  %a = call i64 @llvm.x86.rdtsc()
  ret i64 0
}

; No row has these types.
; expect: unknown, known only by its effects
define i8 @src_other_types(i8 %a) {
  %r = call i8 @llvm.x86.sse2.psrli.w(i8 %a)
  ret i8 %r
}
define i8 @tgt_other_types(i8 %a) {
  ret i8 %a
}

; expect: unknown, known only by its effects
define <4 x float> @src_immediate_varies(<4 x float> %a, i8 %i) {
  %r = call <4 x float> @llvm.x86.sse41.insertps(<4 x float> %a, <4 x float> %a, i8 %i)
  ret <4 x float> %r
}
define <4 x float> @tgt_immediate_varies(<4 x float> %a, i8 %i) {
  ret <4 x float> %a
}

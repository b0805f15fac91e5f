; The rules of LLVM 15.
; flags: --llvm-version=15

; Breaking !nonnull is UB, with poison or undef too.
; expect: proved
define ptr @src_nonnull(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %v = load ptr, ptr %a, !nonnull !{}
  ret ptr %v
}
define ptr @tgt_nonnull(ptr %p) {
  %c = icmp ne ptr %p, null
  call void @llvm.assume(i1 %c)
  ret ptr %p
}

; An open lane of a mask gives undef, which poison does not refine.
; expect: incorrect
define <2 x i8> @src_open_lane(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 0, i32 undef>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_open_lane(<2 x i8> %v) {
  ret <2 x i8> %v
}

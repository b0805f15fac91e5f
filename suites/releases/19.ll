; The rules of LLVM 19.
; flags: --llvm-version=19

; Breaking !nonnull gives poison.
; expect: incorrect
define ptr @src_nonnull(ptr noundef %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %v = load ptr, ptr %a, !nonnull !{}
  ret ptr %v
}
define ptr @tgt_nonnull(ptr noundef %p) {
  %c = icmp ne ptr %p, null
  call void @llvm.assume(i1 %c)
  ret ptr %p
}

; So does an open lane of a mask.
; expect: proved
define <2 x i8> @src_open_lane(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 0, i32 undef>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_open_lane(<2 x i8> %v) {
  ret <2 x i8> %v
}

; A lifetime marker past the first byte leaves the object alive.
; expect: incorrect
define i8 @src_inner_marker() {
  %a = alloca [8 x i8]
  %m = getelementptr i8, ptr %a, i64 4
  store i8 3, ptr %a
  call void @llvm.lifetime.end.p0(i64 4, ptr %m)
  store i8 1, ptr %a
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_inner_marker() {
  ret i8 2
}

; It fills it with poison.
; expect: proved
define i8 @src_inner_marker_poisons() {
  %a = alloca [8 x i8]
  %m = getelementptr i8, ptr %a, i64 4
  store i8 3, ptr %a
  call void @llvm.lifetime.end.p0(i64 4, ptr %m)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_inner_marker_poisons() {
  ret i8 2
}

; The same holds for what is no alloca.
; expect: incorrect
define void @src_marker_on_argument(ptr dereferenceable(1) %p) {
  ret void
}
define void @tgt_marker_on_argument(ptr dereferenceable(1) %p) {
  call void @llvm.lifetime.end.p0(i64 1, ptr %p)
  ret void
}

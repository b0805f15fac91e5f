; A store that only the target makes may undo another thread's, even if it puts back what was there.

@G = global i32 0
@H = global i32 0

; expect: proved, a store that only the target makes
define void @src_store_scratch() {
  ret void
}
define void @tgt_store_scratch() {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @G, i64 4, i1 false)
  store i32 7, ptr @G
  call void @llvm.memcpy.p0.p0.i64(ptr @G, ptr %a, i64 4, i1 false)
  ret void
}

; expect: proved, a store that only the target makes
define void @src_store_back_after_release() {
  store i32 1, ptr @G
  store atomic i32 0, ptr @H release, align 4
  ret void
}
define void @tgt_store_back_after_release() {
  store i32 1, ptr @G
  store atomic i32 0, ptr @H release, align 4
  call void @llvm.memmove.p0.p0.i64(ptr @G, ptr @G, i64 4, i1 false)
  ret void
}

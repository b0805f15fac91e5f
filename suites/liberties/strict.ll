; Under --strict, a named release grants no liberty.
; flags: --strict --llvm-version=22

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; expect: incorrect
define void @src_copy(ptr %d, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 4, i1 false)
  ret void
}
define void @tgt_copy(ptr %d, ptr %s) {
  %v = load i32, ptr %s, align 1
  store i32 %v, ptr %d, align 1
  ret void
}

; expect: incorrect
define void @src_unused_alloca(ptr %d, ptr %s) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 4, i1 false)
  ret void
}
define void @tgt_unused_alloca(ptr %d, ptr %s) {
  %a = alloca i8
  %v = load i32, ptr %s, align 1
  store i32 %v, ptr %d, align 1
  ret void
}

; expect: incorrect
define void @src_undef_store(ptr %p) {
  store i16 undef, ptr %p
  ret void
}
define void @tgt_undef_store(ptr %p) {
  ret void
}

; expect: incorrect
define ptr @src_null(ptr noundef %p) {
  ret ptr %p
}
define ptr @tgt_null(ptr noundef %p) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr null, ptr %p
  ret ptr %r
}

; The copy is lost, and no liberty is needed.
; expect: proved
define void @src_dead_copy(ptr %s) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %s, i64 4, i1 false)
  ret void
}
define void @tgt_dead_copy(ptr %s) {
  ret void
}

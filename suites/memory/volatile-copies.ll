; A volatile copy is an event, whose single accesses LangRef leaves open.

@text = external constant [8 x i8]

; expect: proved
define void @src_move_of_a_constant(ptr %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr @text, i64 8, i1 true)
  ret void
}
define void @tgt_move_of_a_constant(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @text, i64 8, i1 true)
  ret void
}

; expect: incorrect, overlap
define void @src_move_that_overlaps(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 true)
  ret void
}
define void @tgt_move_that_overlaps(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 true)
  ret void
}

; An unordered atomic access must stay atomic, and whole.


; expect: unknown
define i32 @src_unordered_swapped(ptr %p, ptr %q) {
  %a = load atomic i32, ptr %p unordered, align 4
  %b = load i32, ptr %q, align 4
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @tgt_unordered_swapped(ptr %p, ptr %q) {
  %a = load i32, ptr %p, align 4
  %b = load atomic i32, ptr %q unordered, align 4
  %r = add i32 %a, %b
  ret i32 %r
}

; expect: unknown
define void @src_unordered_split(ptr %p) {
  store atomic i16 0, ptr %p unordered, align 2
  ret void
}
define void @tgt_unordered_split(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store atomic i8 0, ptr %p unordered, align 1
  store atomic i8 0, ptr %q unordered, align 1
  ret void
}

; expect: unknown
define void @src_unordered_to_memset(ptr %p) {
  store atomic i32 0, ptr %p unordered, align 4
  ret void
}
define void @tgt_unordered_to_memset(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 4, i1 false)
  ret void
}

; expect: unknown
define void @src_element_atomic_to_plain(ptr %p, ptr %q) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 16, i32 4)
  ret void
}
define void @tgt_element_atomic_to_plain(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 16, i1 false)
  ret void
}

; expect: proved
define void @src_element_atomic_right(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 0, i64 4, i32 1)
  ret void
}
define void @tgt_element_atomic_right(ptr %p) {
  store atomic i32 0, ptr %p unordered, align 4
  ret void
}

; The rarer intrinsics that touch memory. Each `_slip` pair has one small fault.

@local = thread_local global i8 0

declare ptr @aligned_alloc(i64, i64)

; expect: proved
define void @src_inline_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}
define void @tgt_inline_copy(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; expect: incorrect
define void @src_inline_copy_slip(ptr %p, ptr %q) {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}
define void @tgt_inline_copy_slip(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false)
  ret void
}

; expect: proved
define void @src_inline_fill(ptr %p) {
  call void @llvm.memset.inline.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  ret void
}
define void @tgt_inline_fill(ptr %p) {
  store i16 257, ptr %p, align 1
  ret void
}

; expect: incorrect
define void @src_inline_fill_slip(ptr %p) {
  call void @llvm.memset.inline.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  ret void
}
define void @tgt_inline_fill_slip(ptr %p) {
  store i16 1, ptr %p, align 1
  ret void
}

; expect: proved
define i8 @src_atomic_fill(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 1 %p, i8 5, i64 2, i32 1)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_atomic_fill(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 1 %p, i8 5, i64 2, i32 1)
  ret i8 5
}

; expect: incorrect
define i8 @src_atomic_fill_slip(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 1 %p, i8 5, i64 2, i32 1)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_atomic_fill_slip(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 1 %p, i8 5, i64 2, i32 1)
  ret i8 2
}

; The first enabled lane takes the first element.
; expect: proved
define <2 x i8> @src_expand(ptr %p, <2 x i8> %v) {
  %r = call <2 x i8> @llvm.masked.expandload(ptr %p, <2 x i1> <i1 false, i1 true>, <2 x i8> %v)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_expand(ptr %p, <2 x i8> %v) {
  %x = load i8, ptr %p
  %r = insertelement <2 x i8> %v, i8 %x, i32 1
  ret <2 x i8> %r
}

; expect: incorrect
define <2 x i8> @src_expand_slip(ptr %p, <2 x i8> %v) {
  %r = call <2 x i8> @llvm.masked.expandload(ptr %p, <2 x i1> <i1 false, i1 true>, <2 x i8> %v)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_expand_slip(ptr %p, <2 x i8> %v) {
  %x = load i8, ptr %p
  %r = insertelement <2 x i8> %v, i8 %x, i32 0
  ret <2 x i8> %r
}

; expect: proved
define void @src_compress(ptr %p, <2 x i8> %v) {
  call void @llvm.masked.compressstore(<2 x i8> %v, ptr %p, <2 x i1> <i1 false, i1 true>)
  ret void
}
define void @tgt_compress(ptr %p, <2 x i8> %v) {
  %x = extractelement <2 x i8> %v, i32 1
  store i8 %x, ptr %p
  ret void
}

; expect: incorrect
define void @src_compress_slip(ptr %p, <2 x i8> %v) {
  call void @llvm.masked.compressstore(<2 x i8> %v, ptr %p, <2 x i1> <i1 false, i1 true>)
  ret void
}
define void @tgt_compress_slip(ptr %p, <2 x i8> %v) {
  %x = extractelement <2 x i8> %v, i32 0
  store i8 %x, ptr %p
  ret void
}

; A prefetch needs no valid address.
; expect: proved
define void @src_prefetch(ptr %p) {
  ret void
}
define void @tgt_prefetch(ptr %p) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  ret void
}

; expect: proved
define i8 @src_launder(ptr %p) {
  store i8 3, ptr %p
  %q = call ptr @llvm.launder.invariant.group(ptr %p)
  %s = call ptr @llvm.strip.invariant.group(ptr %q)
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_launder(ptr %p) {
  store i8 3, ptr %p
  ret i8 3
}

; expect: incorrect
define i8 @src_launder_slip(ptr %p) {
  store i8 3, ptr %p
  %q = call ptr @llvm.launder.invariant.group(ptr %p)
  %s = call ptr @llvm.strip.invariant.group(ptr %q)
  %r = load i8, ptr %s
  ret i8 %r
}
define i8 @tgt_launder_slip(ptr %p) {
  store i8 3, ptr %p
  ret i8 4
}

; expect: proved
define i8 @src_thread_local() {
  %p = call ptr @llvm.threadlocal.address(ptr @local)
  store i8 3, ptr %p
  %q = call ptr @llvm.threadlocal.address(ptr @local)
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_thread_local() {
  %p = call ptr @llvm.threadlocal.address(ptr @local)
  store i8 3, ptr %p
  ret i8 3
}

; expect: incorrect
define i8 @src_thread_local_slip() {
  %p = call ptr @llvm.threadlocal.address(ptr @local)
  store i8 3, ptr %p
  %q = call ptr @llvm.threadlocal.address(ptr @local)
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_thread_local_slip() {
  %p = call ptr @llvm.threadlocal.address(ptr @local)
  store i8 3, ptr %p
  ret i8 0
}

; expect: proved
define i64 @src_aligned_heap(ptr %out) {
  %p = call ptr @aligned_alloc(i64 64, i64 64)
  store ptr %p, ptr %out
  %a = ptrtoint ptr %p to i64
  %r = and i64 %a, 63
  ret i64 %r
}
define i64 @tgt_aligned_heap(ptr %out) {
  %p = call ptr @aligned_alloc(i64 64, i64 64)
  store ptr %p, ptr %out
  ret i64 0
}

; expect: incorrect
define i64 @src_aligned_heap_slip(ptr %out) {
  %p = call ptr @aligned_alloc(i64 64, i64 64)
  store ptr %p, ptr %out
  %a = ptrtoint ptr %p to i64
  %r = and i64 %a, 127
  ret i64 %r
}
define i64 @tgt_aligned_heap_slip(ptr %out) {
  %p = call ptr @aligned_alloc(i64 64, i64 64)
  store ptr %p, ptr %out
  ret i64 0
}

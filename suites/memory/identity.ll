; Pointers that are equal, or nearly so, are not the same.

@g = global i32 0
declare void @escape(ptr)
declare void @borrow(ptr captures(none))
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
@text = constant [2 x i8] c"a\00"
@same_text = constant [2 x i8] c"a\00"
@loose = unnamed_addr constant [2 x i8] c"a\00"
@also_loose = unnamed_addr constant [2 x i8] c"a\00"
@empty = global [0 x i8] zeroinitializer
@outside = externally_initialized constant i8 1
@counter = internal global i8 0

; A store through a select may reach either local.
; expect: incorrect
define i8 @src_select_of_locals(i1 %c) {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  %p = select i1 %c, ptr %a, ptr %b
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_select_of_locals(i1 %c) {
  ret i8 1
}

; Its condition says which.
; expect: proved
define i8 @src_select_of_locals_folded(i1 %c) {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  %p = select i1 %c, ptr %a, ptr %b
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_select_of_locals_folded(i1 %c) {
  %v = select i1 %c, i8 2, i8 1
  ret i8 %v
}

; A pointer that is copied as an integer loses its object.
; expect: incorrect
define ptr @src_pointer_as_integer(ptr %p) {
  ret ptr %p
}
define ptr @tgt_pointer_as_integer(ptr %p) {
  %a = alloca ptr
  %i = ptrtoaddr ptr %p to i64
  store i64 %i, ptr %a
  %r = load ptr, ptr %a
  ret ptr %r
}

; One that is copied as a pointer keeps it.
; expect: proved
define ptr @src_pointer_as_pointer(ptr %p) {
  ret ptr %p
}
define ptr @tgt_pointer_as_pointer(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = load ptr, ptr %a
  ret ptr %r
}

; An offset from null reaches nothing.
; expect: incorrect
define ptr @src_rebuilt_from_null(ptr %p) {
  ret ptr %p
}
define ptr @tgt_rebuilt_from_null(ptr %p) {
  %i = ptrtoaddr ptr %p to i64
  %r = getelementptr i8, ptr null, i64 %i
  ret ptr %r
}

; Constants whose addresses matter stay apart.
; expect: incorrect
define ptr @src_constants_merged() {
  ret ptr @text
}
define ptr @tgt_constants_merged() {
  ret ptr @same_text
}

; An empty global may share its address.
; expect: incorrect
define i1 @src_empty_global() {
  %c = icmp eq ptr @empty, @g
  ret i1 %c
}
define i1 @tgt_empty_global() {
  ret i1 false
}

; Constants whose addresses do not matter may share one.
; expect: incorrect
define i1 @src_unnamed_address() {
  %c = icmp eq ptr @loose, @also_loose
  ret i1 %c
}
define i1 @tgt_unnamed_address() {
  ret i1 false
}

; A new object may take the address of a freed one.
; expect: incorrect
define i1 @src_freed_address(ptr nonnull %p) {
  call void @free(ptr %p)
  %q = call ptr @malloc(i64 1)
  call void @escape(ptr %q)
  %c = icmp eq ptr %p, %q
  call void @escape(ptr %q)
  ret i1 %c
}
define i1 @tgt_freed_address(ptr nonnull %p) {
  call void @free(ptr %p)
  %q = call ptr @malloc(i64 1)
  call void @escape(ptr %q)
  %c = icmp eq ptr %p, %q
  call void @escape(ptr %q)
  ret i1 true
}

; Something else may set the global before the program starts.
; expect: incorrect
define i8 @src_externally_initialized() {
  %v = load i8, ptr @outside
  ret i8 %v
}
define i8 @tgt_externally_initialized() {
  ret i8 1
}

; A later call of the function reads an internal global.
; expect: incorrect
define i8 @src_internal_store() {
  %v = load i8, ptr @counter
  store i8 1, ptr @counter
  ret i8 %v
}
define i8 @tgt_internal_store() {
  %v = load i8, ptr @counter
  ret i8 %v
}

; A store of a struct writes its padding.
; expect: incorrect
define void @src_padding_clobbered(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  store i8 1, ptr %p, align 2
  store i16 2, ptr %q
  ret void
}
define void @tgt_padding_clobbered(ptr %p) {
  store { i8, i16 } { i8 1, i16 2 }, ptr %p, align 2
  ret void
}

; Stores through two pointers may overlap in part.
; expect: incorrect
define void @src_overlapping_unaligned(ptr %p, ptr %q) {
  store i16 1, ptr %p, align 1
  store i16 1, ptr %q, align 1
  ret void
}
define void @tgt_overlapping_unaligned(ptr %p, ptr %q) {
  store i16 1, ptr %q, align 1
  store i16 1, ptr %p, align 1
  ret void
}

; Aligned ones overlap wholly or not at all.
; expect: proved
define void @src_overlapping_aligned(ptr %p, ptr %q) {
  store i16 1, ptr %p, align 2
  store i16 1, ptr %q, align 2
  ret void
}
define void @tgt_overlapping_aligned(ptr %p, ptr %q) {
  store i16 1, ptr %q, align 2
  store i16 1, ptr %p, align 2
  ret void
}

; A copy keeps what its source held then.
; expect: incorrect
define i8 @src_copy_forwarded_stale(ptr %p) {
  %a = alloca i8
  call void @llvm.memcpy(ptr %a, ptr %p, i64 1, i1 false)
  store i8 1, ptr @g
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_copy_forwarded_stale(ptr %p) {
  %a = alloca i8
  call void @llvm.memcpy(ptr %a, ptr %p, i64 1, i1 false)
  store i8 1, ptr @g
  %v = load i8, ptr %p
  ret i8 %v
}

; If that cannot change, the copy is not needed.
; expect: proved
define i8 @src_copy_forwarded(ptr noalias %p) {
  %a = alloca i8
  call void @llvm.memcpy(ptr %a, ptr %p, i64 1, i1 false)
  store i8 1, ptr @g
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_copy_forwarded(ptr noalias %p) {
  %a = alloca i8
  call void @llvm.memcpy(ptr %a, ptr %p, i64 1, i1 false)
  store i8 1, ptr @g
  %v = load i8, ptr %p
  ret i8 %v
}

; A callee that fills the destination directly may unwind halfway. The pair is wrong, and lies beyond what
; the checker can refute.
; expect: unknown
define void @src_slot_forwarded(ptr noalias writable dereferenceable(1) %p) {
  %a = alloca i8
  call void @borrow(ptr %a)
  call void @llvm.memcpy(ptr %p, ptr %a, i64 1, i1 false)
  ret void
}
define void @tgt_slot_forwarded(ptr noalias writable dereferenceable(1) %p) {
  call void @borrow(ptr %p)
  ret void
}

; Either unnamed local of the source may be the one that is left, and a comparison tells them apart.
; expect: unknown, paired in another way
define i1 @src_pairing_seen_by_address(ptr noundef %p) {
  %1 = alloca i32
  %2 = alloca i32
  %c = icmp eq ptr %2, %p
  ret i1 %c
}
define i1 @tgt_pairing_seen_by_address(ptr noundef %p) {
  %1 = alloca i32
  %c = icmp eq ptr %1, %p
  ret i1 %c
}

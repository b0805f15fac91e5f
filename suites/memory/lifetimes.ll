; The birth and death of stack and heap objects.

declare void @unknown()
declare void @escape(ptr)
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare noalias ptr @calloc(i64, i64) allockind("alloc,zeroed") allocsize(0, 1) "alloc-family"="malloc"
declare noalias ptr @realloc(ptr allocptr, i64) allockind("realloc") allocsize(1) "alloc-family"="malloc"
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"

; A store just before the end of a lifetime is dead.
; expect: proved
define void @src_store_before_end() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @escape(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end(ptr %a)
  call void @unknown()
  ret void
}
define void @tgt_store_before_end() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @escape(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @unknown()
  ret void
}

; One after it is UB.
; expect: incorrect
define void @src_store_after_end() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @escape(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end(ptr %a)
  call void @unknown()
  ret void
}
define void @tgt_store_after_end() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @escape(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  store i8 1, ptr %a
  call void @unknown()
  ret void
}

; A callee may use an escaped local until it ends.
; expect: incorrect
define void @src_ended_early() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @escape(ptr %a)
  call void @unknown()
  ret void
}
define void @tgt_ended_early() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @escape(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @unknown()
  ret void
}

; It may not be passed before it starts.
; expect: incorrect
define void @src_started_late() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @escape(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end(ptr %a)
  call void @unknown()
  ret void
}
define void @tgt_started_late() {
  %a = alloca i8
  call void @escape(ptr %a)
  call void @llvm.lifetime.start(ptr %a)
  call void @llvm.lifetime.end(ptr %a)
  call void @unknown()
  ret void
}

; Without markers a local lives throughout.
; expect: proved
define void @src_markers_dropped() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  call void @escape(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.end(ptr %a)
  ret void
}
define void @tgt_markers_dropped() {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  ret void
}

; A second start forgets the contents.
; expect: incorrect
define i8 @src_restarted() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  store i8 1, ptr %a
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_restarted() {
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.start(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

; A new local holds undef.
; expect: proved
define i8 @src_fresh_is_undef() {
  %a = alloca i8
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_fresh_is_undef() {
  ret i8 undef
}

; It does not hold poison.
; expect: incorrect
define i8 @src_fresh_is_not_poison() {
  %a = alloca i8
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_fresh_is_not_poison() {
  ret i8 poison
}

; A dynamic local holds what is stored.
; expect: proved
define i8 @src_dynamic(i8 %n) {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8, i8 %n
  store i8 1, ptr %a
  %v = load i8, ptr %a
  call void @llvm.stackrestore(ptr %s)
  ret i8 %v
}
define i8 @tgt_dynamic(i8 %n) {
  ret i8 1
}

; Restoring the stack frees it.
; expect: incorrect
define i8 @src_restored_early() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  store i8 1, ptr %a
  %v = load i8, ptr %a
  call void @llvm.stackrestore(ptr %s)
  ret i8 %v
}
define i8 @tgt_restored_early() {
  %s = call ptr @llvm.stacksave()
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.stackrestore(ptr %s)
  %v = load i8, ptr %a
  ret i8 %v
}

; An object that nobody sees may vanish.
; expect: proved
define i8 @src_heap_removed() {
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  %v = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %v
}
define i8 @tgt_heap_removed() {
  ret i8 1
}

; calloc gives zeros.
; expect: proved
define i8 @src_zeroed() {
  %p = call ptr @calloc(i64 1, i64 1)
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_zeroed() {
  ret i8 0
}

; malloc does not.
; expect: incorrect
define ptr @src_calloc_to_malloc() {
  %p = call ptr @calloc(i64 1, i64 4)
  ret ptr %p
}
define ptr @tgt_calloc_to_malloc() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

; Zeros refine undef.
; expect: proved
define ptr @src_malloc_to_calloc() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt_malloc_to_calloc() {
  %p = call ptr @calloc(i64 1, i64 4)
  ret ptr %p
}

; An allocation that escapes may fail.
; expect: incorrect
define ptr @src_malloc_nonnull() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt_malloc_nonnull() {
  %p = call nonnull ptr @malloc(i64 4)
  ret ptr %p
}

; The caller may use every byte.
; expect: incorrect
define ptr @src_malloc_shrunk() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt_malloc_shrunk() {
  %p = call ptr @malloc(i64 2)
  ret ptr %p
}

; A local dies at the return.
; expect: incorrect
define ptr @src_heap_to_stack() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define ptr @tgt_heap_to_stack() {
  %p = alloca i32, align 16
  ret ptr %p
}

; A store just before a free is dead.
; expect: proved
define void @src_store_before_free(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_store_before_free(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; One after it is UB.
; expect: incorrect
define void @src_store_after_free(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_store_after_free(ptr %p) {
  call void @free(ptr %p)
  store i8 1, ptr %p
  ret void
}

; So is a second free.
; expect: incorrect
define void @src_freed_twice(ptr %p) {
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed_twice(ptr %p) {
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

; The caller may still use the object.
; expect: incorrect
define void @src_free_invented(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_free_invented(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; So may a callee.
; expect: incorrect
define void @src_free_before_call(ptr %p) {
  call void @unknown()
  call void @free(ptr %p)
  ret void
}
define void @tgt_free_before_call(ptr %p) {
  call void @free(ptr %p)
  call void @unknown()
  ret void
}

; Another pointer may free the object.
; expect: incorrect
define i8 @src_load_after_free_of_alias(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  call void @free(ptr %q)
  ret i8 %v
}
define i8 @tgt_load_after_free_of_alias(ptr %p, ptr %q) {
  call void @free(ptr %q)
  %v = load i8, ptr %p
  ret i8 %v
}

; Freeing null does nothing.
; expect: proved
define void @src_free_null() {
  call void @free(ptr null)
  ret void
}
define void @tgt_free_null() {
  ret void
}

; realloc keeps the contents.
; expect: proved
define i8 @src_realloc_keeps(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_realloc_keeps(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %q
  ret i8 1
}

; It frees the old object.
; expect: incorrect
define i8 @src_realloc_frees(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_realloc_frees(ptr %p) {
  store i8 1, ptr %p
  %q = call ptr @realloc(ptr %p, i64 8)
  %v = load i8, ptr %p
  ret i8 1
}

; LLVM elides an allocation without asking whether it could succeed.
; expect: proved
define void @src_huge_elided() {
  %p = call ptr @_Znwm(i64 -1)
  ret void
}
define void @tgt_huge_elided() {
  ret void
}

declare ptr @_Znwm(i64)

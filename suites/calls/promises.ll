; Each way of touching memory counts against the target's attributes.

declare void @escape(ptr)
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare noalias ptr @realloc(ptr allocptr, i64) allockind("realloc") allocsize(1) "alloc-family"="malloc"
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare ptr @_Znwm(i64)
declare i8 @may_spin(i8) memory(none) nounwind
declare i8 @may_throw(i8) memory(none) willreturn
declare ptr @pass(ptr)

; memset writes.
; expect: incorrect
define void @src_readonly_filled(ptr %p, ptr %q) {
  call void @llvm.memset(ptr %p, i8 0, i64 1, i1 false)
  ret void
}
define void @tgt_readonly_filled(ptr readonly %p, ptr %q) {
  call void @llvm.memset(ptr %p, i8 0, i64 1, i1 false)
  ret void
}

; memcpy only reads its source.
; expect: proved
define void @src_readonly_copied_from(ptr %p, ptr %q) {
  call void @llvm.memcpy(ptr %q, ptr %p, i64 1, i1 false)
  ret void
}
define void @tgt_readonly_copied_from(ptr readonly %p, ptr %q) {
  call void @llvm.memcpy(ptr %q, ptr %p, i64 1, i1 false)
  ret void
}

; So does an atomic update.
; expect: incorrect
define void @src_readonly_updated(ptr %p, ptr %q) {
  %v = atomicrmw add ptr %p, i8 1 monotonic
  ret void
}
define void @tgt_readonly_updated(ptr readonly %p, ptr %q) {
  %v = atomicrmw add ptr %p, i8 1 monotonic
  ret void
}

; So does a free.
; expect: incorrect
define void @src_readonly_freed(ptr %p, ptr %q) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_readonly_freed(ptr readonly %p, ptr %q) {
  call void @free(ptr %p)
  ret void
}

; And in a local.
; expect: incorrect
define void @src_readonly_through_local(ptr %p, ptr %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = load ptr, ptr %a
  call void @llvm.memset(ptr %r, i8 0, i64 1, i1 false)
  ret void
}
define void @tgt_readonly_through_local(ptr readonly %p, ptr %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = load ptr, ptr %a
  call void @llvm.memset(ptr %r, i8 0, i64 1, i1 false)
  ret void
}

; A free is no read.
; expect: incorrect
define void @src_reading_frees(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_reading_frees(ptr %p) memory(read) {
  call void @free(ptr %p)
  ret void
}

; realloc frees.
; expect: incorrect
define void @src_nofree_reallocates(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 1)
  call void @escape(ptr %q) nofree
  ret void
}
define void @tgt_nofree_reallocates(ptr %p) nofree {
  %q = call ptr @realloc(ptr %p, i64 1)
  call void @escape(ptr %q) nofree
  ret void
}

; new may throw.
; expect: incorrect
define ptr @src_nounwind_allocates() {
  %p = call ptr @_Znwm(i64 1) builtin
  ret ptr %p
}
define ptr @tgt_nounwind_allocates() nounwind {
  %p = call ptr @_Znwm(i64 1) builtin
  ret ptr %p
}

; A pure callee may spin.
; expect: incorrect
define i8 @src_willreturn_pure() {
  %v = call i8 @may_spin(i8 0)
  ret i8 %v
}
define i8 @tgt_willreturn_pure() willreturn {
  %v = call i8 @may_spin(i8 0)
  ret i8 %v
}

; It may throw.
; expect: incorrect
define i8 @src_nounwind_pure() {
  %v = call i8 @may_throw(i8 0)
  ret i8 %v
}
define i8 @tgt_nounwind_pure() nounwind {
  %v = call i8 @may_throw(i8 0)
  ret i8 %v
}

; A volatile store may not return.
; expect: incorrect
define void @src_willreturn_volatile(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}
define void @tgt_willreturn_volatile(ptr %p) willreturn {
  store volatile i8 0, ptr %p
  ret void
}

; So may the function's own caller.
; expect: incorrect
define void @src_dead_on_unwind_at_call(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_dead_on_unwind_at_call(ptr %p) {
  call void @escape(ptr dead_on_unwind %p)
  ret void
}

; A callee need not return its argument.
; expect: incorrect
define void @src_returned_at_call(ptr %p) {
  %r = call ptr @pass(ptr %p)
  ret void
}
define void @tgt_returned_at_call(ptr %p) {
  %r = call ptr @pass(ptr returned %p)
  ret void
}

; A fresh result may not be left in memory.
; expect: incorrect
define ptr @src_noalias_local_stored(ptr %q) {
  %p = call ptr @malloc(i64 1)
  store ptr %p, ptr %q
  ret ptr %p
}
define noalias ptr @tgt_noalias_local_stored(ptr %q) {
  %p = call ptr @malloc(i64 1)
  store ptr %p, ptr %q
  ret ptr %p
}

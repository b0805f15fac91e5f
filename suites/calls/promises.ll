; Each way of touching memory counts against the target's attributes.

@g = global i32 0
declare void @unknown()
declare void @escape(ptr)
declare void @borrow(ptr captures(none))
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare noalias ptr @realloc(ptr allocptr, i64) allockind("realloc") allocsize(1) "alloc-family"="malloc"
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare ptr @_Znwm(i64)
declare i8 @may_spin(i8) memory(none) nounwind
declare i8 @may_throw(i8) memory(none) willreturn
declare ptr @pass(ptr)
declare i32 @checkpoint() returns_twice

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

; An atomic update writes.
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

; A pointer stays based on the argument as an integer. The pair is wrong, and lies beyond what the checker
; can refute.
; expect: unknown
define void @src_readonly_through_integer(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  call void @llvm.memset(ptr %r, i8 0, i64 1, i1 false)
  ret void
}
define void @tgt_readonly_through_integer(ptr readonly %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  call void @llvm.memset(ptr %r, i8 0, i64 1, i1 false)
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

; And for a callee that finds it there.
; expect: incorrect
define void @src_readonly_through_callee(ptr %p, ptr %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @borrow(ptr %a)
  ret void
}
define void @tgt_readonly_through_callee(ptr readonly %p, ptr %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @borrow(ptr %a)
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

; A pure callee may throw.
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

; A flag creates poison.
; expect: incorrect
define i8 @src_no_poison_created(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}
define i8 @tgt_no_poison_created(i8 %x) nocreateundeforpoison {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

; Stores to a copy do not reach the caller. The pair is wrong, and lies beyond what the checker can
; refute.
; expect: incorrect
define void @src_byval_invented(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_byval_invented(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}

; Stores to the original do.
; expect: incorrect
define void @src_byval_dropped(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_byval_dropped(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; The caller may read what a callee wrote before it unwound.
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

; A second return sees later stores. The pair is wrong, and lies beyond what the checker can refute.
; expect: unknown
define i8 @src_returns_twice() {
  store i8 1, ptr @g
  %r = call i32 @checkpoint() memory(inaccessiblemem: readwrite)
  %v = load i8, ptr @g
  store i8 2, ptr @g
  call void @unknown()
  ret i8 %v
}
define i8 @tgt_returns_twice() {
  store i8 1, ptr @g
  %r = call i32 @checkpoint() memory(inaccessiblemem: readwrite)
  %v = load i8, ptr @g
  store i8 2, ptr @g
  call void @unknown()
  ret i8 1
}

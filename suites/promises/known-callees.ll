; Attributes of a call count, whatever rule its callee has.

declare ptr @_Znwm(i64)
declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strchr(ptr, i32)
declare i64 @strlen(ptr)
declare i32 @puts(ptr)
declare ptr @pool(i64) allocsize(0)

define internal i8 @fill(ptr %p) {
  tail call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 1, i1 false)
  %v = load i8, ptr %p
  ret i8 %v
}

; An intrinsic returns.
; expect: incorrect
define i8 @src_noreturn(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %r
}
define i8 @tgt_noreturn(i8 %x) {
  %r = call i8 @llvm.ctpop.i8(i8 %x) noreturn
  ret i8 %r
}

; A trap does not.
; expect: incorrect
define void @src_trap_returns() {
  call void @llvm.trap()
  unreachable
}
define void @tgt_trap_returns() {
  call void @llvm.trap() willreturn
  unreachable
}

; It need not return its first argument.
; expect: incorrect
define i8 @src_returned(i8 %x, i8 %y) {
  %r = call i8 @llvm.umax.i8(i8 %x, i8 %y)
  ret i8 %r
}
define i8 @tgt_returned(i8 %x, i8 %y) {
  %r = call i8 @llvm.umax.i8(i8 returned %x, i8 %y)
  ret i8 %r
}

; This one does.
; expect: proved
define i8 @src_returned_rightly(i8 %x) {
  %r = call i8 @llvm.expect.i8(i8 %x, i8 0)
  ret i8 %r
}
define i8 @tgt_returned_rightly(i8 %x) {
  %r = call i8 @llvm.expect.i8(i8 returned %x, i8 0)
  ret i8 %r
}

; A copy writes its destination.
; expect: incorrect
define void @src_readonly_destination(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_readonly_destination(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr readonly %p, ptr %q, i64 4, i1 false)
  ret void
}

; So it touches memory.
; expect: incorrect
define void @src_no_memory(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_no_memory(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false) memory(none)
  ret void
}

; All these are true of it.
; expect: proved
define void @src_true_of_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_true_of_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none) %p, ptr readonly %q, i64 4, i1 false) nounwind nofree nosync memory(argmem: readwrite)
  ret void
}

; The ranges of a move may overlap.
; expect: incorrect
define void @src_noalias_move(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_noalias_move(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr %q, i64 4, i1 false)
  ret void
}

; The result of ptrmask is its argument.
; expect: incorrect
define ptr @src_mask_captures(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}
define ptr @tgt_mask_captures(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr captures(none) %p, i64 -8)
  ret ptr %r
}

; A tail call may not read the stack.
; expect: incorrect
define void @src_tail_on_local(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret void
}
define void @tgt_tail_on_local(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  tail call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %a, i64 4, i1 false)
  ret void
}

; It may read other memory.
; expect: proved
define void @src_tail_elsewhere(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_tail_elsewhere(ptr %p, ptr %q) {
  tail call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

; In a callee it may use its callers' stack, so the source has no UB.
; expect: incorrect
define i8 @src_tail_in_callee() {
  %a = alloca i8
  %v = call i8 @fill(ptr %a)
  ret i8 %v
}
define i8 @tgt_tail_in_callee() {
  %a = alloca i8
  ret i8 2
}

; new throws when it fails.
; expect: incorrect
define ptr @src_new_nounwind() {
  %p = call ptr @_Znwm(i64 8)
  ret ptr %p
}
define ptr @tgt_new_nounwind() {
  %p = call ptr @_Znwm(i64 8) nounwind
  ret ptr %p
}

; Here that is UB already.
; expect: proved
define ptr @src_new_in_nounwind() nounwind {
  %p = call ptr @_Znwm(i64 8)
  ret ptr %p
}
define ptr @tgt_new_in_nounwind() nounwind {
  %p = call ptr @_Znwm(i64 8) nounwind
  ret ptr %p
}

; An allocator has state.
; expect: incorrect
define ptr @src_malloc_pure() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt_malloc_pure() {
  %p = call ptr @malloc(i64 8) memory(none)
  ret ptr %p
}

; These are true of it.
; expect: proved
define ptr @src_malloc_described() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt_malloc_described() {
  %p = call noalias align 8 ptr @malloc(i64 8) nounwind willreturn nofree memory(inaccessiblemem: readwrite)
  ret ptr %p
}

; It does not align to a page.
; expect: incorrect
define ptr @src_malloc_overaligned() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
define ptr @tgt_malloc_overaligned() {
  %p = call align 4096 ptr @malloc(i64 8)
  ret ptr %p
}

; free frees.
; expect: incorrect
define void @src_free_nofree(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_free_nofree(ptr %p) {
  call void @free(ptr nofree %p)
  ret void
}

; Only the target says that the memory is zeroed.
; expect: unknown, @pool
define ptr @src_kind_changed() {
  %p = call ptr @pool(i64 4) allockind("alloc,uninitialized")
  ret ptr %p
}
define ptr @tgt_kind_changed() {
  %p = call ptr @pool(i64 4) allockind("alloc,zeroed")
  ret ptr %p
}

; stpcpy returns the end.
; expect: incorrect
define ptr @src_end_returned(ptr %p, ptr %q) {
  %r = call ptr @stpcpy(ptr %p, ptr %q)
  ret ptr %r
}
define ptr @tgt_end_returned(ptr %p, ptr %q) {
  %r = call ptr @stpcpy(ptr returned %p, ptr %q)
  ret ptr %r
}

; strchr returns a pointer into its argument.
; expect: incorrect
define ptr @src_found_captures(ptr %p) {
  %r = call ptr @strchr(ptr %p, i32 10)
  ret ptr %r
}
define ptr @tgt_found_captures(ptr %p) {
  %r = call ptr @strchr(ptr captures(none) %p, i32 10)
  ret ptr %r
}

; puts returns.
; expect: incorrect
define void @src_output_noreturn(ptr %p) {
  call i32 @puts(ptr %p)
  ret void
}
define void @tgt_output_noreturn(ptr %p) {
  call i32 @puts(ptr %p) noreturn
  ret void
}

; strlen does not.
; expect: proved
define i64 @src_length_captures(ptr %p) {
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt_length_captures(ptr %p) {
  %r = call i64 @strlen(ptr readonly captures(none) %p)
  ret i64 %r
}

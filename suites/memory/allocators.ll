; An allocation says nothing of its size unless it succeeds, and an object goes back to its own allocator.

@slot = global ptr null
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare ptr @_Znwm(i64)
declare ptr @_Znam(i64)
declare void @_ZdlPv(ptr)
declare void @_ZdaPv(ptr)
declare void @_ZdlPvm(ptr, i64)
declare ptr @arena_alloc(ptr, i64) allockind("alloc,uninitialized") allocsize(1) "alloc-family"="arena"
declare void @arena_free(ptr, ptr allocptr) allockind("free") "alloc-family"="arena"
declare void @keep(ptr)

; A dead allocation does not bound its size.
; expect: incorrect
define i1 @src_dead_malloc(i64 noundef %n) {
  %m = call ptr @malloc(i64 %n)
  call void @free(ptr %m)
  %r = icmp slt i64 %n, 0
  ret i1 %r
}
define i1 @tgt_dead_malloc(i64 noundef %n) {
  ret i1 false
}

; Nor its factors.
; expect: incorrect
define i1 @src_dead_calloc(i64 noundef %n) {
  %m = call ptr @calloc(i64 %n, i64 4)
  %r = icmp slt i64 %n, 0
  ret i1 %r
}
define i1 @tgt_dead_calloc(i64 noundef %n) {
  ret i1 false
}

; Nor does one that throws.
; expect: incorrect
define i1 @src_dead_new(i64 noundef %n) {
  %m = call ptr @_Znwm(i64 %n)
  %r = icmp slt i64 %n, 0
  ret i1 %r
}
define i1 @tgt_dead_new(i64 noundef %n) {
  ret i1 false
}

; Nor one on the stack.
; expect: incorrect
define i1 @src_dead_alloca(i64 noundef %n) {
  %m = alloca i8, i64 %n
  %r = icmp slt i64 %n, 0
  ret i1 %r
}
define i1 @tgt_dead_alloca(i64 noundef %n) {
  ret i1 false
}

; One that only the target has bounds nothing either.
; expect: incorrect
define i1 @src_added_alloca(i64 noundef %n) {
  %r = icmp slt i64 %n, 0
  ret i1 %r
}
define i1 @tgt_added_alloca(i64 noundef %n) {
  %m = alloca i32, i64 %n
  ret i1 false
}

; One that both sides have may fail.
; expect: incorrect
define i1 @src_kept_malloc(i64 noundef %n) {
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr @slot
  %r = icmp slt i64 %n, 0
  ret i1 %r
}
define i1 @tgt_kept_malloc(i64 noundef %n) {
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr @slot
  ret i1 false
}

; Once it has succeeded, the size is known.
; expect: proved
define i1 @src_checked_malloc(i64 noundef %n) {
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr @slot
  %z = icmp eq ptr %m, null
  br i1 %z, label %no, label %yes
no:
  ret i1 true
yes:
  %r = icmp slt i64 %n, 0
  ret i1 %r
}
define i1 @tgt_checked_malloc(i64 noundef %n) {
  %m = call ptr @malloc(i64 %n)
  store ptr %m, ptr @slot
  %z = icmp eq ptr %m, null
  br i1 %z, label %no, label %yes
no:
  ret i1 true
yes:
  ret i1 false
}

; An allocation that is elided does not fail, whatever its size.
; expect: proved
define i1 @src_elided_malloc(i64 noundef %n) {
  %m = call ptr @malloc(i64 %n)
  %z = icmp eq ptr %m, null
  br i1 %z, label %no, label %yes
no:
  ret i1 true
yes:
  call void @free(ptr %m)
  ret i1 false
}
define i1 @tgt_elided_malloc(i64 noundef %n) {
  ret i1 false
}

; The caller may use all of an object.
; expect: incorrect
define ptr @src_halved(i64 noundef %n) {
  %m = call ptr @malloc(i64 %n)
  ret ptr %m
}
define ptr @tgt_halved(i64 noundef %n) {
  %h = lshr i64 %n, 1
  %m = call ptr @malloc(i64 %h)
  ret ptr %m
}

; An object that the caller finds cannot be on the stack.
; expect: incorrect
define void @src_stack_left_behind() {
  %m = call ptr @malloc(i64 8)
  store ptr %m, ptr @slot
  ret void
}
define void @tgt_stack_left_behind() {
  %m = alloca i64
  store ptr %m, ptr @slot
  ret void
}

; A callee can tell two objects from one.
; expect: incorrect
define void @src_one_for_two() {
  %a = call ptr @malloc(i64 4)
  call void @keep(ptr %a)
  %b = call ptr @malloc(i64 4)
  call void @keep(ptr %b)
  ret void
}
define void @tgt_one_for_two() {
  %a = call ptr @malloc(i64 4)
  call void @keep(ptr %a)
  call void @keep(ptr %a)
  ret void
}

; free does not take what delete does.
; expect: incorrect
define void @src_other_deallocator(ptr noundef %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_other_deallocator(ptr noundef %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}

; Nor does the delete of arrays.
; expect: incorrect
define void @src_array_delete(ptr noundef %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}
define void @tgt_array_delete(ptr noundef %p) {
  call void @_ZdaPv(ptr %p)
  ret void
}

; The caller frees what is returned with the family that it expects.
; expect: incorrect
define ptr @src_other_allocator() {
  %m = call ptr @_Znwm(i64 4)
  ret ptr %m
}
define ptr @tgt_other_allocator() {
  %m = call ptr @_Znam(i64 4)
  ret ptr %m
}

; An allocator cannot be replaced without its deallocator.
; expect: incorrect
define void @src_half_replaced() {
  %m = call ptr @_Znwm(i64 4)
  call void @_ZdlPv(ptr %m)
  ret void
}
define void @tgt_half_replaced() {
  %m = call ptr @_Znam(i64 4)
  call void @_ZdlPv(ptr %m)
  ret void
}

; With it, it can.
; expect: proved
define void @src_both_replaced() {
  %m = call ptr @_Znwm(i64 4)
  call void @_ZdlPv(ptr %m)
  ret void
}
define void @tgt_both_replaced() {
  %m = call ptr @_Znam(i64 4)
  call void @_ZdaPv(ptr %m)
  ret void
}

; A sized delete keeps its size.
; expect: incorrect
define void @src_other_size(ptr noundef %p) {
  call void @_ZdlPvm(ptr %p, i64 16)
  ret void
}
define void @tgt_other_size(ptr noundef %p) {
  call void @_ZdlPvm(ptr %p, i64 32)
  ret void
}

; It may lose it.
; expect: proved
define void @src_size_dropped(ptr noundef %p) {
  call void @_ZdlPvm(ptr %p, i64 16)
  ret void
}
define void @tgt_size_dropped(ptr noundef %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}

; It may not guess one.
; expect: incorrect
define void @src_size_invented(ptr noundef %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}
define void @tgt_size_invented(ptr noundef %p) {
  call void @_ZdlPvm(ptr %p, i64 16)
  ret void
}

; The size may be computed in another way.
; expect: proved
define void @src_size_computed(ptr noundef %p, i64 noundef %n) {
  %s = mul i64 %n, 4
  call void @_ZdlPvm(ptr %p, i64 %s)
  ret void
}
define void @tgt_size_computed(ptr noundef %p, i64 noundef %n) {
  %s = shl i64 %n, 2
  call void @_ZdlPvm(ptr %p, i64 %s)
  ret void
}

; An object comes from the arena that the source names.
; expect: incorrect
define ptr @src_other_arena(ptr %a, ptr %b) {
  %m = call ptr @arena_alloc(ptr %a, i64 8)
  ret ptr %m
}
define ptr @tgt_other_arena(ptr %a, ptr %b) {
  %m = call ptr @arena_alloc(ptr %b, i64 8)
  ret ptr %m
}

; And goes back to it.
; expect: incorrect
define void @src_back_to_other_arena(ptr noundef %a, ptr noundef %b, ptr noundef %p) {
  call void @arena_free(ptr %a, ptr %p)
  ret void
}
define void @tgt_back_to_other_arena(ptr noundef %a, ptr noundef %b, ptr noundef %p) {
  call void @arena_free(ptr %b, ptr %p)
  ret void
}

; One that cannot succeed has no address to look at.
; expect: unknown, may still be elided
define i1 @src_huge_exposed() {
  %m = call ptr @calloc(i64 -1, i64 2)
  %i = ptrtoint ptr %m to i64
  %z = icmp eq ptr %m, null
  ret i1 %z
}
define i1 @tgt_huge_exposed() {
  ret i1 false
}

; Three dead objects need not fit in the address space together.
; expect: incorrect
define i1 @src_three_dead(i64 noundef %n) {
  %a = call ptr @malloc(i64 %n)
  %b = call ptr @malloc(i64 %n)
  %c = call ptr @malloc(i64 %n)
  %x = icmp eq ptr %a, %b
  %y = icmp eq ptr %c, %b
  %r = icmp sgt i64 %n, 7000000000000000000
  ret i1 %r
}
define i1 @tgt_three_dead(i64 noundef %n) {
  ret i1 false
}

; No byte of a dead object need be where another pointer points.
; expect: proved
define i1 @src_any_byte_apart(i64 noundef %n, i64 noundef %i, ptr noundef %p) {
  %a = alloca i8, i64 %n
  %q = getelementptr inbounds i8, ptr %a, i64 %i
  %r = icmp eq ptr %q, %p
  ret i1 %r
}
define i1 @tgt_any_byte_apart(i64 noundef %n, i64 noundef %i, ptr noundef %p) {
  ret i1 false
}

; Metadata and bundles that only the target has.

declare void @unknown()
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
@table = global [32 x i8] zeroinitializer, align 4

; A loaded pointer may be null.
; expect: incorrect
define ptr @src_nonnull(ptr %p) {
  %v = load ptr, ptr %p
  ret ptr %v
}
define ptr @tgt_nonnull(ptr %p) {
  %v = load ptr, ptr %p, !nonnull !0
  ret ptr %v
}

; The claim may be dropped.
; expect: proved
define ptr @src_nonnull_dropped(ptr %p) {
  %v = load ptr, ptr %p, !nonnull !0
  ret ptr %v
}
define ptr @tgt_nonnull_dropped(ptr %p) {
  %v = load ptr, ptr %p
  ret ptr %v
}

; It may be misaligned.
; expect: incorrect
define ptr @src_align(ptr %p) {
  %v = load ptr, ptr %p
  ret ptr %v
}
define ptr @tgt_align(ptr %p) {
  %v = load ptr, ptr %p, !align !1
  ret ptr %v
}

; It may point to nothing.
; expect: incorrect
define ptr @src_dereferenceable(ptr %p) {
  %v = load ptr, ptr %p
  ret ptr %v
}
define ptr @tgt_dereferenceable(ptr %p) {
  %v = load ptr, ptr %p, !dereferenceable !1
  ret ptr %v
}

; The caller may change the memory later.
; expect: incorrect
define ptr @src_invariant(ptr %p) {
  %v = load ptr, ptr %p
  ret ptr %v
}
define ptr @tgt_invariant(ptr %p) {
  %v = load ptr, ptr %p, !invariant.load !0
  ret ptr %v
}

; A group may not be invented.
; expect: incorrect
define i8 @src_invariant_group(ptr %p) {
  store i8 1, ptr %p
  store i8 2, ptr %p
  ret i8 0
}
define i8 @tgt_invariant_group(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  store i8 2, ptr %p, !invariant.group !0
  ret i8 0
}

; The caller may write the memory later.
; expect: incorrect
define void @src_invariant_start(ptr dereferenceable(1) %p) {
  ret void
}
define void @tgt_invariant_start(ptr dereferenceable(1) %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  ret void
}

; A pointer may name any function.
; expect: incorrect
define void @src_callees(ptr %f) {
  call void %f()
  ret void
}
define void @tgt_callees(ptr %f) {
  call void %f(), !callees !8
  ret void
}

; A copy may be of any type.
; expect: incorrect
define void @src_tag_on_copy(ptr %p, ptr %q) {
  store i32 1, ptr %q, !tbaa !6
  call void @llvm.memcpy(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_tag_on_copy(ptr %p, ptr %q) {
  store i32 1, ptr %q, !tbaa !6
  call void @llvm.memcpy(ptr %p, ptr %q, i64 4, i1 false), !tbaa !5
  ret void
}

; A callee may touch any type.
; expect: incorrect
define void @src_tag_on_call(ptr %q) {
  store i32 1, ptr %q, !tbaa !6
  call void @unknown()
  ret void
}
define void @tgt_tag_on_call(ptr %q) {
  store i32 1, ptr %q, !tbaa !6
  call void @unknown(), !tbaa !5
  ret void
}

; A stored pointer may be used. The pair is wrong, and lies beyond what the checker can refute.
; expect: unsupported
define void @src_captures_on_store(ptr %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
define void @tgt_captures_on_store(ptr %p, ptr %q) {
  store ptr %p, ptr %q, !captures !10
  ret void
}

; Two arguments may share an object.
; expect: incorrect
define void @src_separate_storage(ptr noundef %p, ptr noundef %q) {
  ret void
}
define void @tgt_separate_storage(ptr noundef %p, ptr noundef %q) {
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %p, ptr %q) ]
  ret void
}

; An argument may be misaligned.
; expect: incorrect
define void @src_align_bundle(ptr noundef %p, ptr noundef %q) {
  ret void
}
define void @tgt_align_bundle(ptr noundef %p, ptr noundef %q) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 4) ]
  ret void
}

; Unless an access shows otherwise.
; expect: proved
define void @src_align_bundle_known(ptr noundef %p, ptr noundef %q) {
  %v = load i32, ptr %p, align 4
  ret void
}
define void @tgt_align_bundle_known(ptr noundef %p, ptr noundef %q) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 4) ]
  ret void
}

; A slot that is reused for another type holds what was stored last.
; expect: proved
define i32 @src_slot_reused_rightly() {
  %a = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  store i32 1, ptr %a, !tbaa !5
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %a)
  store i32 2, ptr %a, !tbaa !6
  %v = load i32, ptr %a, !tbaa !6
  ret i32 %v
}
define i32 @tgt_slot_reused_rightly() {
  ret i32 2
}

; A global has only its stated alignment.
; expect: incorrect
define i8 @src_global_alignment() {
  %v = load i8, ptr @table, align 4
  ret i8 %v
}
define i8 @tgt_global_alignment() {
  %v = load i8, ptr @table, align 16
  ret i8 %v
}

; The target may not forget that null is valid.
; expect: incorrect
define i8 @src_null_made_invalid(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_null_made_invalid(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; A constant's range may not be invented. The pair is wrong, and lies beyond what the checker can refute.
; expect: unknown, inrange
define i8 @src_inrange(i64 %i) {
  %a = getelementptr i8, ptr getelementptr (i8, ptr @table, i64 4), i64 %i
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_inrange(i64 %i) {
  %a = getelementptr i8, ptr getelementptr inrange(0, 4) (i8, ptr @table, i64 4), i64 %i
  %v = load i8, ptr %a
  ret i8 %v
}

; A local with a marker is dead until it.
; expect: incorrect
define i8 @src_marker_invented() {
  %a = alloca i8
  store i8 1, ptr %a
  ret i8 0
}
define i8 @tgt_marker_invented() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.lifetime.start(ptr %a)
  ret i8 0
}

; An allocation may fail.
; expect: incorrect
define i8 @src_stack_to_heap() {
  %a = alloca i8
  store i8 1, ptr %a
  ret i8 0
}
define i8 @tgt_stack_to_heap() {
  %a = call ptr @malloc(i64 1)
  store i8 1, ptr %a
  ret i8 0
}

!0 = !{}
!1 = !{i64 4}
!2 = !{!"root"}
!3 = !{!"int", !2, i64 0}
!4 = !{!"float", !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!4, !4, i64 0}
!8 = !{ptr @unknown}
!10 = !{!"address"}

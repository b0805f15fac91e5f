; Type-based aliasing, and memory that never changes.

declare void @unknown()

; An int is no float.
; expect: proved
define i32 @src_siblings(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !6
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}
define i32 @tgt_siblings(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !6
  %v = load i32, ptr %p, !tbaa !5
  ret i32 1
}

; A char may be anything.
; expect: incorrect
define i32 @src_ancestor(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}
define i32 @tgt_ancestor(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !5
  ret i32 1
}

; Separate trees say nothing of each other.
; expect: incorrect
define i32 @src_other_root(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !12
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}
define i32 @tgt_other_root(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !12
  %v = load i32, ptr %p, !tbaa !5
  ret i32 1
}

; Two fields of one struct are apart.
; expect: proved
define i32 @src_fields(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !8
  store i32 2, ptr %q, !tbaa !9
  %v = load i32, ptr %p, !tbaa !8
  ret i32 %v
}
define i32 @tgt_fields(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !8
  store i32 2, ptr %q, !tbaa !9
  %v = load i32, ptr %p, !tbaa !8
  ret i32 1
}

; A field may be reached as a plain int.
; expect: incorrect
define i32 @src_field_and_scalar(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !9
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}
define i32 @tgt_field_and_scalar(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !9
  %v = load i32, ptr %p, !tbaa !5
  ret i32 1
}

; An untagged load sees both stores.
; expect: incorrect
define i32 @src_untagged_load(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !tbaa !6
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_untagged_load(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !tbaa !6
  %v = load i32, ptr %p
  ret i32 1
}

; The target may not narrow a tag.
; expect: incorrect
define i32 @src_tag_invented(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}
define i32 @tgt_tag_invented(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !6
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}

; It may widen one.
; expect: proved
define i32 @src_tag_widened(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !6
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}
define i32 @tgt_tag_widened(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}

; A store that stands for two may not keep the tag of one.
; expect: incorrect
define i32 @src_merged_tag(ptr %p, ptr %q, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p, !tbaa !5
  br label %end
b:
  store i32 1, ptr %p, !tbaa !6
  br label %end
end:
  %v = load i32, ptr %q, !tbaa !6
  ret i32 %v
}
define i32 @tgt_merged_tag(ptr %p, ptr %q, i1 %c) {
  store i32 1, ptr %p, !tbaa !5
  %v = load i32, ptr %q, !tbaa !6
  ret i32 %v
}

; It takes their ancestor.
; expect: proved
define i32 @src_merged_tag_common(ptr %p, ptr %q, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p, !tbaa !5
  br label %end
b:
  store i32 1, ptr %p, !tbaa !6
  br label %end
end:
  %v = load i32, ptr %q, !tbaa !6
  ret i32 %v
}
define i32 @tgt_merged_tag_common(ptr %p, ptr %q, i1 %c) {
  store i32 1, ptr %p, !tbaa !4
  %v = load i32, ptr %q, !tbaa !6
  ret i32 %v
}

; Invariant memory is the same after a call.
; expect: proved
define i8 @src_invariant_load(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !13
  call void @unknown()
  %v = load i8, ptr %p, !invariant.load !13
  ret i8 %v
}
define i8 @tgt_invariant_load(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !13
  call void @unknown()
  ret i8 %a
}

; Other memory is not.
; expect: incorrect
define i8 @src_plain_load(ptr %p) {
  %a = load i8, ptr %p
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_plain_load(ptr %p) {
  %a = load i8, ptr %p
  call void @unknown()
  ret i8 %a
}

; A load may not become invariant if a store follows.
; expect: incorrect
define i8 @src_invariant_invented(ptr %p) {
  %a = load i8, ptr %p
  store i8 1, ptr %p
  ret i8 %a
}
define i8 @tgt_invariant_invented(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !13
  store i8 1, ptr %p
  ret i8 %a
}

; Nor if a call follows.
; expect: incorrect
define i8 @src_invariant_invented_call(ptr %p) {
  %a = load i8, ptr %p
  call void @unknown()
  ret i8 %a
}
define i8 @tgt_invariant_invented_call(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !13
  call void @unknown()
  ret i8 %a
}

; Nothing changes after invariant.start.
; expect: proved
define i8 @src_invariant_start(ptr %p) {
  store i8 1, ptr %p
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_invariant_start(ptr %p) {
  store i8 1, ptr %p
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 1
}

; Invariant bytes of which some are undef stay so, byte by byte.
; expect: proved
define i16 @src_invariant_partly_undef(ptr %p) {
  %t = call ptr @llvm.invariant.start(i64 2, ptr %p)
  fence acquire
  %v = load i16, ptr %p
  ret i16 %v
}
define i16 @tgt_invariant_partly_undef(ptr %p) {
  %t = call ptr @llvm.invariant.start(i64 2, ptr %p)
  %v = load i16, ptr %p
  fence acquire
  ret i16 %v
}

; Until invariant.end.
; expect: incorrect
define i8 @src_invariant_end(ptr %p) {
  store i8 1, ptr %p
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @llvm.invariant.end(ptr %t, i64 1, ptr %p)
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_invariant_end(ptr %p) {
  store i8 1, ptr %p
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @llvm.invariant.end(ptr %t, i64 1, ptr %p)
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 1
}

; Without the end, a later store is UB.
; expect: incorrect
define void @src_invariant_end_dropped(ptr %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @llvm.invariant.end(ptr %t, i64 1, ptr %p)
  store i8 1, ptr %p
  ret void
}
define void @tgt_invariant_end_dropped(ptr %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  store i8 1, ptr %p
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!"pair", !2, i64 0, !2, i64 4}
!8 = !{!7, !2, i64 0}
!9 = !{!7, !2, i64 4}
!10 = !{!"other root"}
!11 = !{!"foreign", !10, i64 0}
!12 = !{!11, !11, i64 0}
!13 = !{}

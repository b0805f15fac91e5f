; !tbaa.struct lists the fields of a copy. The other bytes are padding.

; The second field need no longer be copied.
; expect: incorrect
define void @src_field_dropped(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false), !tbaa.struct !7
  ret void
}
define void @tgt_field_dropped(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false), !tbaa.struct !8
  ret void
}

; The second field becomes an int.
; expect: incorrect
define void @src_field_retyped(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false), !tbaa.struct !7
  ret void
}
define void @tgt_field_retyped(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false), !tbaa.struct !9
  ret void
}

; Padding stays padding.
; expect: proved
define void @src_padding_kept(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i64 8, i1 false), !tbaa.struct !8
  ret void
}
define void @tgt_padding_kept(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memcpy(ptr %p, ptr align 4 %q, i64 8, i1 false), !tbaa.struct !8
  ret void
}

; A load and a store may take the tag of the field.
; expect: proved
define void @src_lowered(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i64 4, i1 false), !tbaa.struct !7
  ret void
}
define void @tgt_lowered(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy(ptr align 4 %p, ptr align 4 %q, i64 4, i1 false), !tbaa !5
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{i64 0, i64 4, !5, i64 4, i64 4, !6}
!8 = !{i64 0, i64 4, !5}
!9 = !{i64 0, i64 4, !5, i64 4, i64 4, !5}

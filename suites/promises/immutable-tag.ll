; Metadata and bundles that only the target has.

; The same holds for an immutable tag.
; expect: incorrect
define ptr @src_immutable_tag(ptr %p) {
  %v = load ptr, ptr %p
  ret ptr %v
}
define ptr @tgt_immutable_tag(ptr %p) {
  %v = load ptr, ptr %p, !tbaa !7
  ret ptr %v
}

!2 = !{!"root"}
!3 = !{!"int", !2, i64 0}
!7 = !{!3, !3, i64 0, i64 1}

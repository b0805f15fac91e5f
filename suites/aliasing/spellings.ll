; TBAA nodes that differ only in a trailing number.
declare void @act()

; The third operand of a tag in the oldest form says that the memory never changes.
; expect: incorrect
define i32 @src_old_immutable(ptr %p) {
  %a = load i32, ptr %p, !tbaa !1
  store i32 1, ptr %p, !tbaa !1
  ret i32 %a
}
define i32 @tgt_old_immutable(ptr %p) {
  %a = load i32, ptr %p, !tbaa !2
  store i32 1, ptr %p, !tbaa !1
  ret i32 %a
}

; LLVM reads such a tag as this one.
; expect: proved
define i32 @src_upgraded(ptr %p) {
  %a = load i32, ptr %p, !tbaa !2
  call void @act()
  ret i32 %a
}
define i32 @tgt_upgraded(ptr %p) {
  %a = load i32, ptr %p, !tbaa !7
  call void @act()
  ret i32 %a
}

; These are two types, which do not alias.
; expect: incorrect
define i32 @src_namesake(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  %b = load i32, ptr %q, !tbaa !5
  ret i32 %b
}
define i32 @tgt_namesake(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  %b = load i32, ptr %q, !tbaa !6
  ret i32 %b
}

!0 = !{!"root"}
!1 = !{!"int", !0}
!2 = !{!"int", !0, i64 1}
!3 = !{!"int", !0, i64 0}
!5 = !{!1, !1, i64 0}
!6 = !{!3, !3, i64 0}
!7 = !{!1, !1, i64 0, i64 1}

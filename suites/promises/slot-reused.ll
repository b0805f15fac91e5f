; Metadata and bundles that only the target has.

; A new lifetime may hold another type.
; expect: incorrect
define i32 @src_slot_reused() {
  %a = alloca i32
  call void @llvm.lifetime.start(ptr %a)
  store i32 1, ptr %a, !tbaa !5
  call void @llvm.lifetime.end(ptr %a)
  call void @llvm.lifetime.start(ptr %a)
  store i32 2, ptr %a, !tbaa !6
  %v = load i32, ptr %a, !tbaa !6
  ret i32 %v
}
define i32 @tgt_slot_reused() {
  ret i32 1
}

!2 = !{!"root"}
!3 = !{!"int", !2, i64 0}
!4 = !{!"float", !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!4, !4, i64 0}

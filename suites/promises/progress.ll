; `mustprogress` covers a callee that may write for ever, and a loop that is marked anew. A hint may license more, too.

declare i1 @cond()
declare void @spin(ptr) memory(argmem: readwrite) nosync
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.vectorize.enable", i1 true}

; expect: unknown
define void @src_progress_over_callee(ptr %p) {
  call void @spin(ptr %p)
  ret void
}
define void @tgt_progress_over_callee(ptr %p) mustprogress {
  call void @spin(ptr %p)
  ret void
}

; expect: incorrect
define void @src_inner_marked_too(i1 noundef %c) {
e:
  br label %l
l:
  br label %s
s:
  br i1 %c, label %s, label %t
t:
  %d = call i1 @cond()
  br i1 %d, label %l, label %x, !llvm.loop !4
x:
  ret void
}
define void @tgt_inner_marked_too(i1 noundef %c) {
e:
  br label %l
l:
  br label %s
s:
  br i1 %c, label %s, label %t, !llvm.loop !5
t:
  %d = call i1 @cond()
  br i1 %d, label %l, label %x, !llvm.loop !4
x:
  ret void
}

; expect: unknown
define float @src_vectorize_hint_added(ptr %p, float %s) {
e:
  br label %l
l:
  %a = phi float [%s, %e], [%b, %l]
  %v = load float, ptr %p
  %b = fadd float %a, %v
  %c = call i1 @cond()
  br i1 %c, label %l, label %x
x:
  ret float %b
}
define float @tgt_vectorize_hint_added(ptr %p, float %s) {
e:
  br label %l
l:
  %a = phi float [%s, %e], [%b, %l]
  %v = load float, ptr %p
  %b = fadd float %a, %v
  %c = call i1 @cond()
  br i1 %c, label %l, label %x, !llvm.loop !7
x:
  ret float %b
}

!4 = distinct !{!4, !93}
!5 = distinct !{!5, !93}
!93 = !{!"llvm.loop.mustprogress"}

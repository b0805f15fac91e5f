; expect: not proved
; @h's loop may spin for ever, whatever the loop around its call says.
declare i1 @cond()
!4 = distinct !{!4, !93}
!93 = !{!"llvm.loop.mustprogress"}
define internal void @h(i1 %c) {
e:
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}
define void @f(i1 noundef %c) {
e:
  br label %l
l:
  call void @h(i1 %c)
  %d = call i1 @cond()
  br i1 %d, label %l, label %x, !llvm.loop !4
x:
  ret void
}

; target:
declare i1 @cond()
!4 = distinct !{!4, !93}
!5 = distinct !{!5, !93}
!93 = !{!"llvm.loop.mustprogress"}
define internal void @h(i1 %c) {
e:
  br label %l
l:
  br i1 %c, label %l, label %x
x:
  ret void
}
define void @f(i1 noundef %c) {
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

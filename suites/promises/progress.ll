; `mustprogress` covers a callee that may write for ever, and the loops inside a loop.

declare i1 @cond()
declare void @spin(ptr) memory(argmem: readwrite) nosync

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

; expect: bounded
define void @src_outer_progress(i8 noundef %n) {
e:
  br label %o
o:
  %i = phi i8 [0, %e], [%j, %k]
  br label %l
l:
  %x = phi i8 [0, %o], [%y, %l]
  %y = add i8 %x, 2
  %d = icmp ne i8 %y, %n
  br i1 %d, label %l, label %k
k:
  %j = add nuw i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %o, label %z
z:
  ret void
}
define void @tgt_outer_progress(i8 noundef %n) {
e:
  br label %o
o:
  %i = phi i8 [0, %e], [%j, %k]
  br label %l
l:
  %x = phi i8 [0, %o], [%y, %l]
  %y = add i8 %x, 2
  %d = icmp ne i8 %y, %n
  br i1 %d, label %l, label %k
k:
  %j = add nuw i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %o, label %z, !llvm.loop !4
z:
  ret void
}

!4 = distinct !{!4, !93}
!5 = distinct !{!5, !93}
!93 = !{!"llvm.loop.mustprogress"}

; What earlier iterations leave behind for later ones.

@g = global i32 0

; Iterations may depend on each other.
; expect: incorrect
define void @src_parallel_invented() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr @g
  %w = add i8 %v, 1
  store i8 %w, ptr @g
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, 3
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_parallel_invented() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr @g, !llvm.access.group !5
  %w = add i8 %v, 1
  store i8 %w, ptr @g, !llvm.access.group !5
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, 3
  br i1 %c, label %loop, label %exit, !llvm.loop !6
exit:
  ret void
}

!5 = distinct !{}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.parallel_accesses", !5}

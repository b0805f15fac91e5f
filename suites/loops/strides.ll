; Two counters, of which one's step is a multiple of the other's.

declare void @use(i8)

; expect: proved
define void @src_doubled(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %j = mul i8 %i, 3
  call void @use(i8 %j)
  %next = add i8 %i, 2
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_doubled(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %j = phi i8 [ 0, %entry ], [ %further, %loop ]
  call void @use(i8 %j)
  %next = add i8 %i, 2
  %further = add i8 %j, 6
  %done = icmp eq i8 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

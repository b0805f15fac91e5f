define i32 @src() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %term = and i32 %i, 255
  %more = add i32 %sum, %term
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 200
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

define i32 @tgt() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %term = and i32 %i, 127
  %more = add i32 %sum, %term
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 200
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %more
}

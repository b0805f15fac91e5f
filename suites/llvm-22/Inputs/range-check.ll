; opt 22.1.8 branches on %count before the loop, which may leave without looking at it.
; RUN: opt -passes=irce -S %s

define void @f(i32 %length, i32 range(i32 1, 1000) %count) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp slt i32 %i, %length
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %head, label %exit
exit:
  ret void
}

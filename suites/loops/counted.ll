; Induction over loops whose passes are counted beforehand or peeled off, and over counts that may be undef.
declare i8 @llvm.ctlz.i8(i8, i1)
declare i8 @llvm.ctpop.i8(i8)
declare void @tick()
; flags: --without=regions

; The passes are the bits up to the highest.
; expect: proved, bit by bit
define i8 @src_leading(i8 %x) {
entry:
  %none = icmp eq i8 %x, 0
  br i1 %none, label %exit, label %setup
setup:
  br label %loop
loop:
  %bits = phi i8 [ %x, %setup ], [ %rest, %loop ]
  %k = phi i8 [ 0, %setup ], [ %more, %loop ]
  %rest = lshr i8 %bits, 1
  call void @tick()
  %more = add i8 %k, 1
  %done = icmp eq i8 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %more, %loop ]
  ret i8 %r
}

define i8 @tgt_leading(i8 %x) {
entry:
  %none = icmp eq i8 %x, 0
  br i1 %none, label %exit, label %setup
setup:
  %zeros = call i8 @llvm.ctlz.i8(i8 %x, i1 true)
  %count = sub i8 8, %zeros
  br label %loop
loop:
  %left = phi i8 [ %count, %setup ], [ %fewer, %loop ]
  %bits = phi i8 [ %x, %setup ], [ %rest, %loop ]
  %k = phi i8 [ 0, %setup ], [ %more, %loop ]
  %rest = lshr i8 %bits, 1
  call void @tick()
  %more = add i8 %k, 1
  %fewer = sub nsw i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %count, %loop ]
  ret i8 %r
}

; The passes are the bits that are set.
; expect: proved, bit by bit
define i8 @src_set(i8 %x) {
entry:
  %none = icmp eq i8 %x, 0
  br i1 %none, label %exit, label %setup
setup:
  br label %loop
loop:
  %bits = phi i8 [ %x, %setup ], [ %rest, %loop ]
  %k = phi i8 [ 0, %setup ], [ %more, %loop ]
  %below = add i8 %bits, -1
  %rest = and i8 %bits, %below
  %more = add i8 %k, 1
  %done = icmp eq i8 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %more, %loop ]
  ret i8 %r
}

define i8 @tgt_set(i8 %x) {
entry:
  %none = icmp eq i8 %x, 0
  br i1 %none, label %exit, label %setup
setup:
  %count = call i8 @llvm.ctpop.i8(i8 %x)
  br label %loop
loop:
  %left = phi i8 [ %count, %setup ], [ %fewer, %loop ]
  %bits = phi i8 [ %x, %setup ], [ %rest, %loop ]
  %k = phi i8 [ 0, %setup ], [ %more, %loop ]
  %below = add i8 %bits, -1
  %rest = and i8 %bits, %below
  %more = add i8 %k, 1
  %fewer = sub nsw i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %count, %loop ]
  ret i8 %r
}

; Three passes come before the loop.
; expect: proved
define void @src_peeled(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_peeled(ptr %a, i64 %n) {
entry:
  br label %pass0
pass0:
  %q0 = getelementptr inbounds i32, ptr %a, i64 0
  store i32 0, ptr %q0, align 4
  %next0 = add nuw i64 0, 1
  %done0 = icmp eq i64 %next0, %n
  br i1 %done0, label %exit, label %pass1
pass1:
  %q1 = getelementptr inbounds i32, ptr %a, i64 1
  store i32 0, ptr %q1, align 4
  %next1 = add nuw i64 1, 1
  %done1 = icmp eq i64 %next1, %n
  br i1 %done1, label %exit, label %pass2
pass2:
  %q2 = getelementptr inbounds i32, ptr %a, i64 2
  store i32 0, ptr %q2, align 4
  %next2 = add nuw i64 2, 1
  %done2 = icmp eq i64 %next2, %n
  br i1 %done2, label %exit, label %loop
loop:
  %i = phi i64 [ 3, %pass2 ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; No member of a count is negative.
; expect: proved, is negative
define i64 @src_natural(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %more, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %is = icmp slt i32 %v, 5
  %one = zext i1 %is to i32
  %more = add nsw i32 %k, %one
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = sext i32 %more to i64
  ret i64 %r
}

define i64 @tgt_natural(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %more, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %is = icmp slt i32 %v, 5
  %one = zext i1 %is to i32
  %more = add nsw i32 %k, %one
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = zext nneg i32 %more to i64
  ret i64 %r
}

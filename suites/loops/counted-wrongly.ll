; Pairs of `counted.ll`, each with a fault. A unit test holds induction against each.
; flags: --without=induction
declare i8 @llvm.ctlz.i8(i8, i1)
declare i8 @llvm.ctpop.i8(i8)

; The loop shifts, and the target counts the bits that are set.
; expect: incorrect
define i8 @src_other_bits(i8 %x) {
entry:
  %none = icmp eq i8 %x, 0
  br i1 %none, label %exit, label %setup
setup:
  br label %loop
loop:
  %bits = phi i8 [ %x, %setup ], [ %rest, %loop ]
  %k = phi i8 [ 0, %setup ], [ %more, %loop ]
  %rest = lshr i8 %bits, 1
  %more = add i8 %k, 1
  %done = icmp eq i8 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %more, %loop ]
  ret i8 %r
}

define i8 @tgt_other_bits(i8 %x) {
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
  %rest = lshr i8 %bits, 1
  %more = add i8 %k, 1
  %fewer = sub nsw i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %count, %loop ]
  ret i8 %r
}

; The loop starts one pass too late.
; expect: incorrect
define void @src_skipped(ptr %a, i64 %n) {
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

define void @tgt_skipped(ptr %a, i64 %n) {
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
  br i1 %done1, label %exit, label %loop
loop:
  %i = phi i64 [ 3, %pass1 ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The count goes down.
; expect: incorrect
define i64 @src_negative(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %more, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %is = icmp slt i32 %v, 5
  %one = sext i1 %is to i32
  %more = add nsw i32 %k, %one
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = sext i32 %more to i64
  ret i64 %r
}

define i64 @tgt_negative(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %more, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %is = icmp slt i32 %v, 5
  %one = sext i1 %is to i32
  %more = add nsw i32 %k, %one
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = zext nneg i32 %more to i64
  ret i64 %r
}

; Only the members that undef allows are negative.
; expect: incorrect
define i64 @src_negative_member(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %more, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %is = icmp slt i32 %v, 5
  %one = and i32 undef, -8
  %more = add nsw i32 %k, %one
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = sext i32 %more to i64
  ret i64 %r
}

define i64 @tgt_negative_member(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %more, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %is = icmp slt i32 %v, 5
  %one = and i32 undef, -8
  %more = add nsw i32 %k, %one
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = zext nneg i32 %more to i64
  ret i64 %r
}

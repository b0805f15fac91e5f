; Where no induction gets through a wide loop, unrolling must still enter it.
; flags: --without=induction
declare i8 @llvm.vector.reduce.add.v8i8(<8 x i8>)

; The lanes hold the sum negated, which no relation says. It takes 8 passes of the source to enter the wide loop.
; expect: bounded
define i8 @src_negated(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %new, %loop ]
  %low = trunc i64 %i to i8
  %new = add i8 %sum, %low
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %new
}

define i8 @tgt_negated(i64 noundef %n) {
entry:
  %even = and i64 %n, -8
  %short = icmp ult i64 %n, 8
  br i1 %short, label %rest, label %wide
wide:
  %j = phi i64 [ 0, %entry ], [ %j.next, %wide ]
  %lows = phi <8 x i8> [ <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7>, %entry ], [ %lows.next, %wide ]
  %negated = phi <8 x i8> [ zeroinitializer, %entry ], [ %less, %wide ]
  %less = sub <8 x i8> %negated, %lows
  %lows.next = add <8 x i8> %lows, splat (i8 8)
  %j.next = add nuw i64 %j, 8
  %j.done = icmp eq i64 %j.next, %even
  br i1 %j.done, label %middle, label %wide
middle:
  %all = call i8 @llvm.vector.reduce.add.v8i8(<8 x i8> %less)
  %so.far = sub i8 0, %all
  %is.all = icmp eq i64 %n, %even
  br i1 %is.all, label %exit, label %rest
rest:
  %from = phi i64 [ 0, %entry ], [ %even, %middle ]
  %first = phi i8 [ 0, %entry ], [ %so.far, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %from, %rest ], [ %next, %loop ]
  %sum = phi i8 [ %first, %rest ], [ %new, %loop ]
  %low = trunc i64 %i to i8
  %new = add i8 %sum, %low
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ %so.far, %middle ], [ %new, %loop ]
  ret i8 %r
}

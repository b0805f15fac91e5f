; Pairs of `vectorised.ll`, each with a fault. Without running, the proof by segments is tried first.
; flags: --without=running
declare i64 @length(ptr)
declare void @use(ptr, i64)

; expect: incorrect
define void @src_not_reversed(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %back = sub i64 %n, %i
  %p = getelementptr inbounds i32, ptr %b, i64 %back
  %v = load i32, ptr %p, align 4
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_not_reversed(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %ahead = sub i64 %n, %index
  %top = getelementptr inbounds i32, ptr %b, i64 %ahead
  %wp = getelementptr inbounds i32, ptr %top, i64 -1
  %both = load <2 x i32>, ptr %wp, align 4
  %wv = shufflevector <2 x i32> %both, <2 x i32> poison, <2 x i32> <i32 0, i32 1>
  %ww = add nsw <2 x i32> %wv, splat (i32 1)
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> %ww, ptr %wq, align 4
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %back = sub i64 %n, %i
  %p = getelementptr inbounds i32, ptr %b, i64 %back
  %v = load i32, ptr %p, align 4
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: incorrect
define i32 @src_first_value_twice(ptr %b, i64 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %x, %entry ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %acc.next = add nsw i32 %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ]
  ret i32 %result
}

define i32 @tgt_first_value_twice(ptr %b, i64 %n, i32 %x) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  %one = insertelement <2 x i32> poison, i32 %x, i64 0
  %firsts = insertelement <2 x i32> %one, i32 %x, i64 1
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %accs = phi <2 x i32> [ %firsts, %setup ], [ %accs.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %accs.next = add <2 x i32> %accs, %wv
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %total = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %accs.next)
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  %resumed = phi i32 [ %total, %middle ], [ %x, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %acc = phi i32 [ %resumed, %rest ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %acc.next = add nsw i32 %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ], [ %total, %middle ]
  ret i32 %result
}

; expect: incorrect
define i32 @src_last_pass_left_out(ptr %b, i64 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %x, %entry ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %acc.next = add nsw i32 %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ]
  ret i32 %result
}

define i32 @tgt_last_pass_left_out(ptr %b, i64 %n, i32 %x) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  %firsts = insertelement <2 x i32> zeroinitializer, i32 %x, i64 0
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %accs = phi <2 x i32> [ %firsts, %setup ], [ %accs.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %accs.next = add <2 x i32> %accs, %wv
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %total = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %accs)
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  %resumed = phi i32 [ %total, %middle ], [ %x, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %acc = phi i32 [ %resumed, %rest ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %acc.next = add nsw i32 %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ], [ %total, %middle ]
  ret i32 %result
}

; expect: incorrect
define i32 @src_other_reduction(ptr %b, i64 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ %x, %entry ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %acc.next = call i32 @llvm.smax.i32(i32 %acc, i32 %v)
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ]
  ret i32 %result
}

define i32 @tgt_other_reduction(ptr %b, i64 %n, i32 %x) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  %firsts.0 = insertelement <2 x i32> poison, i32 %x, i64 0
  %firsts = shufflevector <2 x i32> %firsts.0, <2 x i32> poison, <2 x i32> zeroinitializer
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %accs = phi <2 x i32> [ %firsts, %setup ], [ %accs.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %accs.next = call <2 x i32> @llvm.smax.v2i32(<2 x i32> %accs, <2 x i32> %wv)
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %total = call i32 @llvm.vector.reduce.umax.v2i32(<2 x i32> %accs.next)
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  %resumed = phi i32 [ %total, %middle ], [ %x, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %acc = phi i32 [ %resumed, %rest ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %acc.next = call i32 @llvm.smax.i32(i32 %acc, i32 %v)
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ], [ %total, %middle ]
  ret i32 %result
}

; An element that the source leaves alone may be outside the object.
; expect: incorrect
define void @src_store_of_all_lanes(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %wanted = icmp sgt i32 %v, 0
  br i1 %wanted, label %then, label %latch
then:
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_store_of_all_lanes(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %mask = icmp sgt <2 x i32> %wv, zeroinitializer
  %ww = add nsw <2 x i32> %wv, splat (i32 1)
  %wq = getelementptr i32, ptr %a, i64 %index
  %olds = load <2 x i32>, ptr %wq, align 4
  %blend = select <2 x i1> %mask, <2 x i32> %ww, <2 x i32> %olds
  store <2 x i32> %blend, ptr %wq, align 4
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %wanted = icmp sgt i32 %v, 0
  br i1 %wanted, label %then, label %latch
then:
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: incorrect
define i32 @src_tail_cut_short(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %acc.next = add i32 %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ]
  ret i32 %result
}

define i32 @tgt_tail_cut_short(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %last = add i64 %n, -1
  %up = add i64 %n, 1
  %rounded = and i64 %up, -2
  %lasts.0 = insertelement <2 x i64> poison, i64 %last, i64 0
  %lasts = shufflevector <2 x i64> %lasts.0, <2 x i64> poison, <2 x i32> zeroinitializer
  br label %wide
wide:
  %index = phi i64 [ 0, %entry ], [ %index.next, %wide ]
  %lanes = phi <2 x i64> [ <i64 0, i64 1>, %entry ], [ %lanes.next, %wide ]
  %accs = phi <2 x i32> [ zeroinitializer, %entry ], [ %accs.next, %wide ]
  %mask = icmp ult <2 x i64> %lanes, %lasts
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %wp, <2 x i1> %mask, <2 x i32> poison)
  %ww = add nsw <2 x i32> %wv, splat (i32 1)
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %ww, ptr align 4 %wq, <2 x i1> %mask)
  %mores = add <2 x i32> %accs, %wv
  %accs.next = select <2 x i1> %mask, <2 x i32> %mores, <2 x i32> %accs
  %lanes.next = add <2 x i64> %lanes, splat (i64 2)
  %index.next = add i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %exit, label %wide
exit:
  %result = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %accs.next)
  ret i32 %result
}

; expect: incorrect
define void @src_first_store_kept(ptr noalias %a, ptr noalias %b, i64 %n, ptr noalias %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %c, align 4
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = xor i32 %v, %x
  store i32 %w, ptr %a, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_first_store_kept(ptr noalias %a, ptr noalias %b, i64 %n, ptr noalias %c) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wx = load i32, ptr %c, align 4
  %xs.0 = insertelement <2 x i32> poison, i32 %wx, i64 0
  %xs = shufflevector <2 x i32> %xs.0, <2 x i32> poison, <2 x i32> zeroinitializer
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %ww = xor <2 x i32> %wv, %xs
  %final = extractelement <2 x i32> %ww, i64 0
  store i32 %final, ptr %a, align 4
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %x = load i32, ptr %c, align 4
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = xor i32 %v, %x
  store i32 %w, ptr %a, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: incorrect
define void @src_other_argument(ptr %a) {
entry:
  %n = call i64 @length(ptr %a)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 7, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  call void @use(ptr %a, i64 %n)
  ret void
}

define void @tgt_other_argument(ptr %a) {
entry:
  %n = call i64 @length(ptr %a)
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> splat (i32 7), ptr %wq, align 4
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 7, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  call void @use(ptr %a, i64 0)
  ret void
}

; expect: incorrect
define void @src_added_attribute(ptr %a) {
entry:
  %n = call i64 @length(ptr %a)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 7, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  call void @use(ptr %a, i64 %n)
  ret void
}

define void @tgt_added_attribute(ptr %a) {
entry:
  %n = call i64 @length(ptr %a)
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> splat (i32 7), ptr %wq, align 4
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 7, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  call void @use(ptr readonly %a, i64 %n)
  ret void
}

; Pairs of `suites/loops/vectorised.ll`, each with a fault.
declare void @use(ptr, i64)

; The check leaves room for one element, and a pass has two.
define void @src_short_distance(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @tgt_short_distance(ptr %a, ptr %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %check
check:
  %to = ptrtoint ptr %a to i64
  %from = ptrtoint ptr %b to i64
  %gap = sub i64 %to, %from
  %conflict = icmp ult i64 %gap, 4
  br i1 %conflict, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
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
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ], [ 0, %check ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @src_wrong_way_round(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @tgt_wrong_way_round(ptr %a, ptr %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %check
check:
  %to = ptrtoint ptr %a to i64
  %from = ptrtoint ptr %b to i64
  %gap = sub i64 %from, %to
  %conflict = icmp ult i64 %gap, 8
  br i1 %conflict, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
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
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ], [ 0, %check ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

; The dependences are kept, but the arrays may be one.
define void @src_false_scopes(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @tgt_false_scopes(ptr %a, ptr %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %check
check:
  %to = ptrtoint ptr %a to i64
  %from = ptrtoint ptr %b to i64
  %gap = sub i64 %to, %from
  %conflict = icmp ult i64 %gap, 8
  br i1 %conflict, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4, !alias.scope !0
  %ww = add nsw <2 x i32> %wv, splat (i32 1)
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> %ww, ptr %wq, align 4, !noalias !0
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ], [ 0, %check ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

; The scopes hold within each pass, and not from one to the next.
define void @src_scopes_of_one_pass(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @tgt_scopes_of_one_pass(ptr %a, ptr %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %check
check:
  %bytes = shl i64 2, 2
  %a.end = getelementptr i8, ptr %a, i64 %bytes
  %b.end = getelementptr i8, ptr %b, i64 %bytes
  %low = icmp ult ptr %a, %b.end
  %high = icmp ult ptr %b, %a.end
  %conflict = and i1 %low, %high
  br i1 %conflict, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4, !alias.scope !0
  %ww = add nsw <2 x i32> %wv, splat (i32 1)
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> %ww, ptr %wq, align 4, !noalias !0
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ], [ 0, %check ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @src_overaligned(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @tgt_overaligned(ptr %a, ptr %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %check
check:
  %to = ptrtoint ptr %a to i64
  %from = ptrtoint ptr %b to i64
  %gap = sub i64 %to, %from
  %conflict = icmp ult i64 %gap, 8
  br i1 %conflict, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %ww = add nsw <2 x i32> %wv, splat (i32 1)
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> %ww, ptr %wq, align 8
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ], [ 0, %check ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @src_added_tag(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @tgt_added_tag(ptr %a, ptr %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %check
check:
  %to = ptrtoint ptr %a to i64
  %from = ptrtoint ptr %b to i64
  %gap = sub i64 %to, %from
  %conflict = icmp ult i64 %gap, 8
  br i1 %conflict, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %ww = add nsw <2 x i32> %wv, splat (i32 1)
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> %ww, ptr %wq, align 4, !tbaa !3
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ], [ 0, %check ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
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

define void @src_added_flag(ptr noalias %a, ptr noalias %b, i64 %n) {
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

define void @tgt_added_flag(ptr noalias %a, ptr noalias %b, i64 %n) {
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
  %wv = shufflevector <2 x i32> %both, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %ww = add nuw nsw <2 x i32> %wv, splat (i32 1)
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

; A step backwards wraps as an unsigned number.
define void @src_unsigned_step_back(ptr noalias %a, ptr noalias %b, i64 %n) {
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

define void @tgt_unsigned_step_back(ptr noalias %a, ptr noalias %b, i64 %n) {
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
  %wp = getelementptr inbounds nuw i32, ptr %top, i64 -1
  %both = load <2 x i32>, ptr %wp, align 4
  %wv = shufflevector <2 x i32> %both, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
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

define void @src_one_pass_too_many(ptr noalias %a, ptr noalias %b, i64 %n) {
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

define void @tgt_one_pass_too_many(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %up = add i64 %n, 1
  %rounded = and i64 %up, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %ahead = sub i64 %n, %index
  %top = getelementptr inbounds i32, ptr %b, i64 %ahead
  %wp = getelementptr inbounds i32, ptr %top, i64 -1
  %both = load <2 x i32>, ptr %wp, align 4
  %wv = shufflevector <2 x i32> %both, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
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

define i32 @src_rest_starts_again(ptr %b, i64 %n, i32 %x) {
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

define i32 @tgt_rest_starts_again(ptr %b, i64 %n, i32 %x) {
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
  %total = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %accs.next)
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ 0, %middle ], [ 0, %entry ]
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

; The sums of the lanes may overflow where the source's does not.
define i32 @src_sum_keeps_nsw(ptr %b, i64 %n, i32 %x) {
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

define i32 @tgt_sum_keeps_nsw(ptr %b, i64 %n, i32 %x) {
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
  %accs.next = add nsw <2 x i32> %accs, %wv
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

define float @src_sum_without_reassoc(ptr %b, i64 %n, float %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi float [ %x, %entry ], [ %acc.next, %loop ]
  %p = getelementptr inbounds float, ptr %b, i64 %i
  %v = load float, ptr %p, align 4
  %acc.next = fadd float %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi float [ %acc.next, %loop ]
  ret float %result
}

define float @tgt_sum_without_reassoc(ptr %b, i64 %n, float %x) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  %firsts = insertelement <2 x float> splat (float -0.0), float %x, i64 0
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %accs = phi <2 x float> [ %firsts, %setup ], [ %accs.next, %wide ]
  %wp = getelementptr inbounds float, ptr %b, i64 %index
  %wv = load <2 x float>, ptr %wp, align 4
  %accs.next = fadd <2 x float> %accs, %wv
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %total = call float @llvm.vector.reduce.fadd.v2f32(float -0.0, <2 x float> %accs.next)
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  %resumed = phi float [ %total, %middle ], [ %x, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %acc = phi float [ %resumed, %rest ], [ %acc.next, %loop ]
  %p = getelementptr inbounds float, ptr %b, i64 %i
  %v = load float, ptr %p, align 4
  %acc.next = fadd float %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi float [ %acc.next, %loop ], [ %total, %middle ]
  ret float %result
}

define i32 @src_other_arm(ptr %b, i64 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %big = icmp sgt i32 %v, %x
  %more = add i32 %acc, %v
  %acc.next = select i1 %big, i32 %more, i32 %acc
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ]
  ret i32 %result
}

define i32 @tgt_other_arm(ptr %b, i64 %n, i32 %x) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  %xs.0 = insertelement <2 x i32> poison, i32 %x, i64 0
  %xs = shufflevector <2 x i32> %xs.0, <2 x i32> poison, <2 x i32> zeroinitializer
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %accs = phi <2 x i32> [ zeroinitializer, %setup ], [ %accs.next, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %bigs = icmp sgt <2 x i32> %wv, %xs
  %mores = add <2 x i32> %accs, %wv
  %accs.next = select <2 x i1> %bigs, <2 x i32> %accs, <2 x i32> %mores
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %total = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %accs.next)
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  %resumed = phi i32 [ %total, %middle ], [ 0, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %acc = phi i32 [ %resumed, %rest ], [ %acc.next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %big = icmp sgt i32 %v, %x
  %more = add i32 %acc, %v
  %acc.next = select i1 %big, i32 %more, i32 %acc
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %acc.next, %loop ], [ %total, %middle ]
  ret i32 %result
}

define i32 @src_stale_lane(ptr noalias %a, ptr noalias %b, i64 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = phi i32 [ %x, %entry ], [ %v, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = sub i32 %v, %old
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %v, %loop ]
  ret i32 %result
}

define i32 @tgt_stale_lane(ptr noalias %a, ptr noalias %b, i64 %n, i32 %x) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  %firsts = insertelement <2 x i32> poison, i32 %x, i64 1
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %kept = phi <2 x i32> [ %firsts, %setup ], [ %wv, %wide ]
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
  %olds = shufflevector <2 x i32> %kept, <2 x i32> %wv, <2 x i32> <i32 1, i32 2>
  %ww = sub <2 x i32> %wv, %olds
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> %ww, ptr %wq, align 4
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %newest = extractelement <2 x i32> %wv, i64 0
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  %resumed = phi i32 [ %newest, %middle ], [ %x, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %old = phi i32 [ %resumed, %rest ], [ %v, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = sub i32 %v, %old
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %v, %loop ], [ %newest, %middle ]
  ret i32 %result
}

define i32 @src_short_step(ptr %a, i64 %n, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = phi i32 [ %x, %entry ], [ %k.next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %k, ptr %q, align 4
  %k.next = add i32 %k, 3
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %k.next, %loop ]
  ret i32 %result
}

define i32 @tgt_short_step(ptr %a, i64 %n, i32 %x) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  %xs.0 = insertelement <2 x i32> poison, i32 %x, i64 0
  %xs = shufflevector <2 x i32> %xs.0, <2 x i32> poison, <2 x i32> zeroinitializer
  %firsts = add <2 x i32> %xs, <i32 0, i32 3>
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %ks = phi <2 x i32> [ %firsts, %setup ], [ %ks.next, %wide ]
  %wq = getelementptr inbounds i32, ptr %a, i64 %index
  store <2 x i32> %ks, ptr %wq, align 4
  %ks.next = add <2 x i32> %ks, splat (i32 3)
  %index.next = add nuw i64 %index, 2
  %end = icmp eq i64 %index.next, %rounded
  br i1 %end, label %middle, label %wide
middle:
  %count = trunc i64 %rounded to i32
  %moved = mul i32 %count, 3
  %k.end = add i32 %x, %moved
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ %rounded, %middle ], [ 0, %entry ]
  %resumed = phi i32 [ %k.end, %middle ], [ %x, %entry ]
  br label %loop
loop:
  %i = phi i64 [ %start, %rest ], [ %next, %loop ]
  %k = phi i32 [ %resumed, %rest ], [ %k.next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %k, ptr %q, align 4
  %k.next = add i32 %k, 3
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi i32 [ %k.next, %loop ], [ %k.end, %middle ]
  ret i32 %result
}

define i32 @src_tail_loaded_whole(ptr noalias %a, ptr noalias %b, i64 %n) {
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

define i32 @tgt_tail_loaded_whole(ptr noalias %a, ptr noalias %b, i64 %n) {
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
  %mask = icmp ule <2 x i64> %lanes, %lasts
  %wp = getelementptr inbounds i32, ptr %b, i64 %index
  %wv = load <2 x i32>, ptr %wp, align 4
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

; Each use of undef may see another value.
define void @src_undef_used_twice(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %back = sub i64 %n, %i
  %p = getelementptr inbounds i32, ptr %b, i64 %back
  %whole.v = load i32, ptr %p, align 4
  %v = and i32 %whole.v, 1
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_undef_used_twice(ptr noalias %a, ptr noalias %b, i64 %n) {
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
  %raw = load <2 x i32>, ptr %wp, align 4
  %both = and <2 x i32> %raw, splat (i32 1)
  %wv = shufflevector <2 x i32> %both, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %twice = add <2 x i32> %wv, %wv
  %once = sub <2 x i32> %twice, %wv
  %ww = add <2 x i32> %once, splat (i32 1)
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
  %whole.v = load i32, ptr %p, align 4
  %v = and i32 %whole.v, 1
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The place that is loaded once may be the one that is stored to.
define void @src_fixed_place_changes(ptr %a, ptr noalias %b, i64 %n, ptr %c) {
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

define void @tgt_fixed_place_changes(ptr %a, ptr noalias %b, i64 %n, ptr %c) {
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
  %final = extractelement <2 x i32> %ww, i64 1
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

; The last gap may lie past the end of the object.
define void @src_last_gap(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %twice = shl nuw i64 %i, 1
  %p = getelementptr inbounds i32, ptr %b, i64 %twice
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

define void @tgt_last_gap(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %twices = shl nuw i64 %index, 1
  %wp = getelementptr inbounds i32, ptr %b, i64 %twices
  %all = load <4 x i32>, ptr %wp, align 4
  %wv = shufflevector <4 x i32> %all, <4 x i32> poison, <2 x i32> <i32 0, i32 2>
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
  %twice = shl nuw i64 %i, 1
  %p = getelementptr inbounds i32, ptr %b, i64 %twice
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

define i32 @src_long_remainder(ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %h = phi i32 [ 1, %entry ], [ %h0, %loop ]
  %p0 = getelementptr inbounds i32, ptr %b, i64 %i
  %v0 = load i32, ptr %p0, align 4
  %m0 = mul i32 %h, 31
  %h0 = add i32 %m0, %v0
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %h0
}

define i32 @tgt_long_remainder(ptr %b, i64 %n) {
entry:
  %odd = and i64 %n, 1
  %even = sub i64 %n, %odd
  %short = icmp eq i64 %n, 1
  br i1 %short, label %rest, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %h = phi i32 [ 1, %entry ], [ %h1, %loop ]
  %second = add nuw i64 %i, 1
  %p0 = getelementptr inbounds i32, ptr %b, i64 %i
  %v0 = load i32, ptr %p0, align 4
  %m0 = mul i32 %h, 31
  %h0 = add i32 %m0, %v0
  %p1 = getelementptr inbounds i32, ptr %b, i64 %second
  %v1 = load i32, ptr %p1, align 4
  %m1 = mul i32 %h0, 31
  %h1 = add i32 %m1, %v1
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, %even
  br i1 %done, label %middle, label %loop
middle:
  %whole = icmp eq i64 %odd, 0
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi i64 [ 0, %entry ], [ %next, %middle ]
  %resumed = phi i32 [ 1, %entry ], [ %h1, %middle ]
  br label %remainder
remainder:
  %j = phi i64 [ %start, %rest ], [ %j.next, %remainder ]
  %g = phi i32 [ %resumed, %rest ], [ %h2, %remainder ]
  %count = phi i64 [ -1, %rest ], [ %count.next, %remainder ]
  %p2 = getelementptr inbounds i32, ptr %b, i64 %j
  %v2 = load i32, ptr %p2, align 4
  %m2 = mul i32 %g, 31
  %h2 = add i32 %m2, %v2
  %j.next = add nuw i64 %j, 1
  %count.next = add i64 %count, 1
  %end = icmp eq i64 %count.next, %odd
  br i1 %end, label %exit, label %remainder
exit:
  %result = phi i32 [ %h1, %middle ], [ %h2, %remainder ]
  ret i32 %result
}

; The call may free the object that is loaded from in all lanes.
define void @src_load_after_call(ptr %a, ptr noalias %b, i64 %n) {
entry:
  %early = load i32, ptr %a, align 4
  call void @use(ptr %a, i64 0)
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

define void @tgt_load_after_call(ptr %a, ptr noalias %b, i64 %n) {
entry:
  %early = load i32, ptr %a, align 4
  call void @use(ptr %a, i64 0)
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
  %unused = load i32, ptr %a, align 4
  %ww = add nsw <2 x i32> %wv, splat (i32 1)
  %wq = getelementptr i32, ptr %a, i64 %index
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %ww, ptr align 4 %wq, <2 x i1> %mask)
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

; Without accesses, a source whose pointer steps over its end never ends.
define void @src_pointer_spins(ptr noundef %a, ptr noundef %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %p, i64 4
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_pointer_spins(ptr noundef %a, ptr noundef %end) {
entry:
  %from = ptrtoint ptr %a to i64
  %to = ptrtoint ptr %end to i64
  %bytes = sub i64 %to, %from
  %less = add i64 %bytes, -4
  %last = lshr i64 %less, 2
  %n = add i64 %last, 1
  %short = icmp ult i64 %n, 2
  br i1 %short, label %rest, label %setup
setup:
  %rounded = and i64 %n, -2
  br label %wide
wide:
  %index = phi i64 [ 0, %setup ], [ %index.next, %wide ]
  %q = getelementptr i32, ptr %a, i64 %index
  %unused = add <2 x i32> zeroinitializer, zeroinitializer
  %index.next = add nuw i64 %index, 2
  %stop = icmp eq i64 %index.next, %rounded
  br i1 %stop, label %middle, label %wide
middle:
  %resume = getelementptr i32, ptr %a, i64 %rounded
  %whole = icmp eq i64 %n, %rounded
  br i1 %whole, label %exit, label %rest
rest:
  %start = phi ptr [ %resume, %middle ], [ %a, %entry ]
  br label %loop
loop:
  %p = phi ptr [ %start, %rest ], [ %next, %loop ]
  %next = getelementptr i8, ptr %p, i64 4
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"root"}

; What a proof by segments must know of a loop's tests and entries.
declare void @llvm.assume(i1)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, <2 x i1>, <2 x i32>)

; The loop tests the low bits of its counter, and its odd pass comes first.
; expect: proved
define i32 @src_prologue(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p, align 4
  %t = sub i32 %v, %s
  %next = add i64 %i, 1
  %low = trunc i64 %next to i32
  %done = icmp eq i32 %low, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %t
}

define i32 @tgt_prologue(ptr %a, i32 %n) {
entry:
  %odd = and i32 %n, 1
  %has.odd = icmp ne i32 %odd, 0
  br i1 %has.odd, label %first, label %between
first:
  %f = phi i64 [ 0, %entry ], [ %f.next, %first ]
  %f.s = phi i32 [ 0, %entry ], [ %t0, %first ]
  %count = phi i32 [ 0, %entry ], [ %count.next, %first ]
  %p0 = getelementptr inbounds i32, ptr %a, i64 %f
  %v0 = load i32, ptr %p0, align 4
  %t0 = sub i32 %v0, %f.s
  %f.next = add i64 %f, 1
  %f.low = trunc i64 %f.next to i32
  %unused = icmp eq i32 %f.low, %n
  %count.next = add i32 %count, 1
  %more = icmp ne i32 %count.next, %odd
  br i1 %more, label %first, label %between
between:
  %from = phi i64 [ 0, %entry ], [ %f.next, %first ]
  %so.far = phi i32 [ 0, %entry ], [ %t0, %first ]
  %is.all = icmp eq i32 %n, 1
  br i1 %is.all, label %exit, label %setup
setup:
  br label %loop
loop:
  %i = phi i64 [ %from, %setup ], [ %next, %loop ]
  %s = phi i32 [ %so.far, %setup ], [ %t2, %loop ]
  %p1 = getelementptr inbounds i32, ptr %a, i64 %i
  %v1 = load i32, ptr %p1, align 4
  %t1 = sub i32 %v1, %s
  %half = add i64 %i, 1
  %p2 = getelementptr inbounds i32, ptr %a, i64 %half
  %v2 = load i32, ptr %p2, align 4
  %t2 = sub i32 %v2, %t1
  %next = add i64 %i, 2
  %low = trunc i64 %next to i32
  %done = icmp eq i32 %low, %n
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i32 [ %so.far, %between ], [ %t2, %loop ]
  ret i32 %r
}

; The source's loop is entered in two ways.
; expect: proved
define i32 @src_two_entries(ptr %a, i1 noundef %c) {
entry:
  br i1 %c, label %other, label %loop
other:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 2, %other ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ 0, %other ], [ %t, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p, align 4
  %t = sub i32 %v, %s
  %next = add i64 %i, 1
  %low = trunc i64 %next to i32
  %done = icmp eq i32 %low, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %t
}

define i32 @tgt_two_entries(ptr %a, i1 noundef %c) {
entry:
  %from = select i1 %c, i64 2, i64 0
  br label %loop
loop:
  %i = phi i64 [ %from, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t2, %loop ]
  %p1 = getelementptr inbounds i32, ptr %a, i64 %i
  %v1 = load i32, ptr %p1, align 4
  %t1 = sub i32 %v1, %s
  %half = add i64 %i, 1
  %p2 = getelementptr inbounds i32, ptr %a, i64 %half
  %v2 = load i32, ptr %p2, align 4
  %t2 = sub i32 %v2, %t1
  %next = add i64 %i, 2
  %low = trunc i64 %next to i32
  %done = icmp eq i32 %low, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %t2
}

; What is assumed of the two ends makes the count even.
; expect: proved
define void @src_assumed(ptr noundef %a, ptr noundef %end) {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %a, i64 8), "align"(ptr %end, i64 8) ]
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %latch ]
  %v = load i32, ptr %p, align 4
  %found = icmp eq i32 %v, 0
  br i1 %found, label %exit, label %latch
latch:
  store i32 1, ptr %p, align 4
  %next = getelementptr i8, ptr %p, i64 4
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_assumed(ptr noundef %a, ptr noundef %end) {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %a, i64 8), "align"(ptr %end, i64 8) ]
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %again ]
  %v = load i32, ptr %p, align 4
  %found = icmp eq i32 %v, 0
  br i1 %found, label %exit, label %latch
latch:
  store i32 1, ptr %p, align 4
  %q = getelementptr i8, ptr %p, i64 4
  %w = load i32, ptr %q, align 4
  %found.too = icmp eq i32 %w, 0
  br i1 %found.too, label %exit, label %again
again:
  store i32 1, ptr %q, align 4
  %next = getelementptr i8, ptr %p, i64 8
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A comparison and a select become an intrinsic.
; expect: proved
define i32 @src_least(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %least = phi i32 [ 9, %entry ], [ %new, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %less = icmp slt i32 %least, %v
  %new = select i1 %less, i32 %least, i32 %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %new
}

define i32 @tgt_least(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %least = phi i32 [ 9, %entry ], [ %new, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %new = call i32 @llvm.smin.i32(i32 %least, i32 %v)
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %new
}

; The mask says when the source makes each pass.
; expect: proved
define i32 @src_masked_sum(ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %new, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %q, align 4
  %new = add i32 %sum, %v
  %next = add nuw i64 %i, 1
  %low = trunc i64 %next to i32
  %done = icmp eq i32 %low, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %new
}

define i32 @tgt_masked_sum(ptr %a, i32 %n) {
entry:
  %less = add i32 %n, -1
  %last = zext i32 %less to i64
  %count = add nuw nsw i64 %last, 1
  %up = add i64 %count, 1
  %even = and i64 %up, -2
  %last.0 = insertelement <2 x i64> poison, i64 %last, i64 0
  %lasts = shufflevector <2 x i64> %last.0, <2 x i64> poison, <2 x i32> zeroinitializer
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %is = phi <2 x i64> [ <i64 0, i64 1>, %entry ], [ %is.next, %wide ]
  %sums = phi <2 x i32> [ zeroinitializer, %entry ], [ %new, %wide ]
  %mask = icmp ule <2 x i64> %is, %lasts
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 4 %q, <2 x i1> %mask, <2 x i32> poison)
  %new = add <2 x i32> %sums, %v
  %kept = select <2 x i1> %mask, <2 x i32> %new, <2 x i32> %sums
  %next = add i64 %i, 2
  %is.next = add <2 x i64> %is, splat (i64 2)
  %done = icmp eq i64 %next, %even
  br i1 %done, label %exit, label %wide
exit:
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %kept)
  ret i32 %sum
}

declare i8 @llvm.ctlz.i8(i8, i1)

; A value is shifted in each pass, and the count starts from one that may be undef.
; expect: proved
define i8 @src_shifted(i8 %x, i8 %from) {
entry:
  %none = icmp eq i8 %x, 0
  br i1 %none, label %exit, label %setup
setup:
  br label %loop
loop:
  %bits = phi i8 [ %x, %setup ], [ %rest, %loop ]
  %k = phi i8 [ %from, %setup ], [ %more, %loop ]
  %rest = lshr i8 %bits, 1
  %more = add i8 %k, 1
  %done = icmp eq i8 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %more, %loop ]
  ret i8 %r
}

define i8 @tgt_shifted(i8 %x, i8 %from) {
entry:
  %none = icmp eq i8 %x, 0
  br i1 %none, label %exit, label %setup
setup:
  %zeros = call i8 @llvm.ctlz.i8(i8 %x, i1 true)
  %count = sub i8 8, %zeros
  %total = add i8 %count, %from
  br label %loop
loop:
  %left = phi i8 [ %count, %setup ], [ %fewer, %loop ]
  %bits = phi i8 [ %x, %setup ], [ %rest, %loop ]
  %k = phi i8 [ %from, %setup ], [ %more, %loop ]
  %rest = lshr i8 %bits, 1
  %more = add i8 %k, 1
  %fewer = sub nsw i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %r = phi i8 [ 0, %entry ], [ %total, %loop ]
  ret i8 %r
}

; A value that the source carries never changes.
; expect: proved, keeps its first value
define i32 @src_constant(ptr %a, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %kept = phi i32 [ 3, %entry ], [ %same, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %same = select i1 %c, i32 %kept, i32 3
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %same
}

define i32 @tgt_constant(ptr %a, i1 noundef %c) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> zeroinitializer, ptr %q, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %wide
exit:
  ret i32 3
}

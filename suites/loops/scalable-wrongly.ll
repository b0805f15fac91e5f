; Pairs of `scalable.ll`, each with a fault. A unit test holds the proof by segments against each.
; flags: --without=induction
declare i64 @llvm.vscale.i64()
declare i32 @llvm.experimental.get.vector.length.i64(i64, i32, i1)
declare <vscale x 2 x i32> @llvm.stepvector.nxv2i32()
declare <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i64(i64, i64)
declare <vscale x 4 x i32> @llvm.vector.interleave2.nxv4i32(<vscale x 2 x i32>, <vscale x 2 x i32>)
declare <vscale x 2 x i32> @llvm.masked.load.nxv2i32.p0(ptr, <vscale x 2 x i1>, <vscale x 2 x i32>)
declare void @llvm.masked.store.nxv2i32.p0(<vscale x 2 x i32>, ptr, <vscale x 2 x i1>)
declare <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr, <vscale x 2 x i1>, i32)
declare void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32>, ptr, <vscale x 2 x i1>, i32)
declare void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32>, ptr, <vscale x 4 x i1>, i32)

; A store feeds the load two passes later, which is in the same vector.
; expect: incorrect
define void @src_dependence(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(2,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i8, ptr %p, i64 8
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_dependence(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(2,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %w = add nsw <vscale x 2 x i32> %v, splat (i32 1)
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; The check leaves room for only two lanes.
; expect: incorrect
define void @src_small_gap(ptr %a, ptr %b, i64 %n) vscale_range(2,1024) {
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

define void @tgt_small_gap(ptr %a, ptr %b, i64 %n) vscale_range(2,1024) {
entry:
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl nuw i64 %vscale, 1
  %short = icmp ult i64 %n, %lanes
  br i1 %short, label %rest, label %check
check:
  %to = ptrtoint ptr %a to i64
  %from = ptrtoint ptr %b to i64
  %gap = sub i64 %to, %from
  %bytes = shl i64 %lanes, 2
  %conflict = icmp ult i64 %gap, 8
  br i1 %conflict, label %rest, label %setup
setup:
  %odd = urem i64 %n, %lanes
  %even = sub i64 %n, %odd
  br label %wide
wide:
  %j = phi i64 [ 0, %setup ], [ %j.next, %wide ]
  %from.j = getelementptr inbounds i32, ptr %b, i64 %j
  %vs = load <vscale x 2 x i32>, ptr %from.j, align 4
  %ws = add nsw <vscale x 2 x i32> %vs, splat (i32 1)
  %to.j = getelementptr inbounds i32, ptr %a, i64 %j
  store <vscale x 2 x i32> %ws, ptr %to.j, align 4
  %j.next = add nuw i64 %j, %lanes
  %j.done = icmp eq i64 %j.next, %even
  br i1 %j.done, label %middle, label %wide
middle:
  %all = icmp eq i64 %n, %even
  br i1 %all, label %exit, label %rest
rest:
  %first = phi i64 [ 0, %entry ], [ 0, %check ], [ %even, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %first, %rest ], [ %next, %loop ]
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

; The counters of the lanes move on by two, whatever the length.
; expect: incorrect
define void @src_fixed_step(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(2,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %low = trunc i64 %i to i32
  %w = add i32 %v, %low
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_fixed_step(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(2,1024) {
entry:
  %steps = call <vscale x 2 x i32> @llvm.stepvector.nxv2i32()
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %lows = phi <vscale x 2 x i32> [ %steps, %entry ], [ %lows.next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %w = add <vscale x 2 x i32> %v, %lows
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %by.0 = insertelement <vscale x 2 x i32> poison, i32 2, i64 0
  %by = shufflevector <vscale x 2 x i32> %by.0, <vscale x 2 x i32> poison, <vscale x 2 x i32> zeroinitializer
  %lows.next = add <vscale x 2 x i32> %lows, %by
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; Every lane takes the counter of the first.
; expect: incorrect
define void @src_first_lane(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %low = trunc i64 %i to i32
  %w = add i32 %v, %low
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %w, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_first_lane(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  %steps = call <vscale x 2 x i32> @llvm.stepvector.nxv2i32()
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %lows = phi <vscale x 2 x i32> [ %steps, %entry ], [ %lows.next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %same = shufflevector <vscale x 2 x i32> %lows, <vscale x 2 x i32> poison, <vscale x 2 x i32> zeroinitializer
  %w = add <vscale x 2 x i32> %v, %same
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %by.0 = insertelement <vscale x 2 x i32> poison, i32 %length, i64 0
  %by = shufflevector <vscale x 2 x i32> %by.0, <vscale x 2 x i32> poison, <vscale x 2 x i32> zeroinitializer
  %lows.next = add <vscale x 2 x i32> %lows, %by
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; Only the first lane has the addend.
; expect: incorrect
define void @src_inserted(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_inserted(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %one = insertelement <vscale x 2 x i32> zeroinitializer, i32 1, i64 0
  %w = add nsw <vscale x 2 x i32> %v, %one
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; A pass moves on by twice the lanes that it has.
; expect: incorrect
define void @src_skips(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_skips(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl nuw i64 %vscale, 2
  %first = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i64(i64 0, i64 %n)
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %mask = phi <vscale x 2 x i1> [ %first, %entry ], [ %mask.next, %wide ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.masked.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> %mask, <vscale x 2 x i32> poison)
  %w = add nsw <vscale x 2 x i32> %v, splat (i32 1)
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  call void @llvm.masked.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> %mask)
  %next = add i64 %i, %lanes
  %mask.next = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i64(i64 %next, i64 %n)
  %more = extractelement <vscale x 2 x i1> %mask.next, i64 0
  br i1 %more, label %wide, label %exit
exit:
  ret void
}

; The length may be past the last lane.
; expect: incorrect
define void @src_too_long(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_too_long(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %w = add nsw <vscale x 2 x i32> %v, splat (i32 1)
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; The last store is not masked.
; expect: incorrect
define void @src_unmasked(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_unmasked(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl nuw i64 %vscale, 1
  %first = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i64(i64 0, i64 %n)
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %mask = phi <vscale x 2 x i1> [ %first, %entry ], [ %mask.next, %wide ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.masked.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> %mask, <vscale x 2 x i32> poison)
  %w = add nsw <vscale x 2 x i32> %v, splat (i32 1)
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  call void @llvm.masked.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true))
  %next = add i64 %i, %lanes
  %mask.next = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i64(i64 %next, i64 %n)
  %more = extractelement <vscale x 2 x i1> %mask.next, i64 0
  br i1 %more, label %wide, label %exit
exit:
  ret void
}

; The two stores change places.
; expect: incorrect
define void @src_swapped(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %twice = shl nuw nsw i64 %i, 1
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %twice
  store i32 %v, ptr %q, align 4
  %r = getelementptr inbounds i8, ptr %q, i64 4
  store i32 %w, ptr %r, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_swapped(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %w = add nsw <vscale x 2 x i32> %v, splat (i32 1)
  %twice = shl i64 %i, 1
  %q = getelementptr inbounds i32, ptr %a, i64 %twice
  %both = call <vscale x 4 x i32> @llvm.vector.interleave2.nxv4i32(<vscale x 2 x i32> %w, <vscale x 2 x i32> %v)
  %double = shl nuw i32 %length, 1
  call void @llvm.vp.store.nxv4i32.p0(<vscale x 4 x i32> %both, ptr align 4 %q, <vscale x 4 x i1> splat (i1 true), i32 %double)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; The wide store is aligned beyond its lanes.
; expect: incorrect
define void @src_aligned(ptr %a, ptr %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_aligned(ptr %a, ptr %b, i64 %n) vscale_range(1,1024) {
entry:
  %vscale = call i64 @llvm.vscale.i64()
  %lanes = shl nuw i64 %vscale, 1
  %short = icmp ult i64 %n, %lanes
  br i1 %short, label %rest, label %check
check:
  %to = ptrtoint ptr %a to i64
  %from = ptrtoint ptr %b to i64
  %gap = sub i64 %to, %from
  %bytes = shl i64 %lanes, 2
  %conflict = icmp ult i64 %gap, %bytes
  br i1 %conflict, label %rest, label %setup
setup:
  %odd = urem i64 %n, %lanes
  %even = sub i64 %n, %odd
  br label %wide
wide:
  %j = phi i64 [ 0, %setup ], [ %j.next, %wide ]
  %from.j = getelementptr inbounds i32, ptr %b, i64 %j
  %vs = load <vscale x 2 x i32>, ptr %from.j, align 4
  %ws = add nsw <vscale x 2 x i32> %vs, splat (i32 1)
  %to.j = getelementptr inbounds i32, ptr %a, i64 %j
  store <vscale x 2 x i32> %ws, ptr %to.j, align 8
  %j.next = add nuw i64 %j, %lanes
  %j.done = icmp eq i64 %j.next, %even
  br i1 %j.done, label %middle, label %wide
middle:
  %all = icmp eq i64 %n, %even
  br i1 %all, label %exit, label %rest
rest:
  %first = phi i64 [ 0, %entry ], [ 0, %check ], [ %even, %middle ]
  br label %loop
loop:
  %i = phi i64 [ %first, %rest ], [ %next, %loop ]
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

; The source freezes once, and the target in each lane.
; expect: incorrect
define void @src_frozen(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  %x = freeze i32 poison
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_frozen(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %w = freeze <vscale x 2 x i32> poison
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; A load moves before a store that another slice makes to its place.
; expect: incorrect
define void @src_reordered(ptr %a, ptr %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store <vscale x 2 x i32> zeroinitializer, ptr %b, align 4
  %p = getelementptr i8, ptr %b, i64 8
  %v = load <vscale x 2 x i32>, ptr %p, align 4
  store <vscale x 2 x i32> %v, ptr %a, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_reordered(ptr %a, ptr %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr %b, i64 8
  %v = load <vscale x 2 x i32>, ptr %p, align 4
  store <vscale x 2 x i32> zeroinitializer, ptr %b, align 4
  store <vscale x 2 x i32> %v, ptr %a, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The size of a scalable type is taken for its least.
; expect: incorrect
define void @src_size(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr <vscale x 2 x i32>, ptr %a, i64 1
  store <vscale x 2 x i32> zeroinitializer, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_size(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr %a, i64 8
  store <vscale x 2 x i32> zeroinitializer, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A store feeds a later lane, under a condition that is the same for all lanes.
; expect: incorrect
define void @src_guarded_dependence(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(2,1024) {
entry:
  %c = icmp ne i64 %n, 77
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = add nsw i32 %v, 1
  %q = getelementptr inbounds i8, ptr %p, i64 8
  br i1 %c, label %store, label %latch
store:
  store i32 %w, ptr %q, align 4
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_guarded_dependence(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(2,1024) {
entry:
  %c = icmp ne i64 %n, 77
  %cs.0 = insertelement <vscale x 2 x i1> poison, i1 %c, i64 0
  %cs = shufflevector <vscale x 2 x i1> %cs.0, <vscale x 2 x i1> poison, <vscale x 2 x i32> zeroinitializer
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %w = add nsw <vscale x 2 x i32> %v, splat (i32 1)
  %q = getelementptr inbounds i8, ptr %p, i64 8
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> %cs, i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

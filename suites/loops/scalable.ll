; Scalable loops, which are proved for every vscale at once.
target triple = "riscv64-unknown-linux-gnu"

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

; The tail is folded by an explicit vector length.
; expect: proved
define void @src_length(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_length(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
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

; Without a range, vscale is what the architecture allows.
; expect: proved, the target's architecture
define void @src_architecture(ptr noalias %a, ptr noalias %b, i64 %n) {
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

define void @tgt_architecture(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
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

; A run-time check leaves room for a whole vector, and a scalar loop does the rest.
; expect: proved
define void @src_rest(ptr %a, ptr %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_rest(ptr %a, ptr %b, i64 %n) vscale_range(1,1024) {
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

; The tail is folded by a mask.
; expect: proved
define void @src_mask(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_mask(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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
  call void @llvm.masked.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> %mask)
  %next = add i64 %i, %lanes
  %mask.next = call <vscale x 2 x i1> @llvm.get.active.lane.mask.nxv2i1.i64(i64 %next, i64 %n)
  %more = extractelement <vscale x 2 x i1> %mask.next, i64 0
  br i1 %more, label %wide, label %exit
exit:
  ret void
}

; Each lane has its own value of the counter.
; expect: proved
define void @src_counter(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_counter(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

; Two stores of each pass become one.
; expect: proved
define void @src_interleaved(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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

define void @tgt_interleaved(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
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
  %both = call <vscale x 4 x i32> @llvm.vector.interleave2.nxv4i32(<vscale x 2 x i32> %v, <vscale x 2 x i32> %w)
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

; Both sides have the scalable loop.
; expect: proved
define void @src_both(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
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

define void @tgt_both(ptr noalias %a, ptr noalias %b, i64 %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %w = add <vscale x 2 x i32> %v, splat (i32 1)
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

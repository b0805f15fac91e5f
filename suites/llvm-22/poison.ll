; The target has poison, or branches on poison or undef, where the source does not.
; Each target is what opt 22.1.8 makes of its source.
; flags: --llvm-version=22

declare float @fmodf(float, float)
declare void @g()
declare i32 @bcmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @strcmp(ptr, ptr)

@letter = constant [2 x i8] c"a\00"

; opt -passes=loop-idiom
; expect: incorrect, leaves poison
define void @src_memset_undef(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds [2 x i8], ptr %p, i64 %i
  store i8 poison, ptr %a
  %b = getelementptr inbounds i8, ptr %a, i64 1
  store i8 0, ptr %b
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_memset_undef(ptr %p) {
entry:
  call void @llvm.memset.p0.i64(ptr align 1 %p, i8 poison, i64 4, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr inbounds [2 x i8], ptr %p, i64 %i
  %b = getelementptr inbounds i8, ptr %a, i64 1
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; opt -passes=gvn
; expect: incorrect, poison
define i16 @src_forward_lanes(<4 x i8> %v, ptr %p) {
  store <4 x i8> %v, ptr %p
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_forward_lanes(<4 x i8> %v, ptr %p) {
  store <4 x i8> %v, ptr %p, align 4
  %1 = bitcast <4 x i8> %v to i32
  %2 = trunc i32 %1 to i16
  ret i16 %2
}

; opt -passes=instcombine
; expect: incorrect, poison
define <2 x half> @src_shuffle_ninf(<2 x half> nofpclass(nan) %v) {
  %m = fmul ninf <2 x half> %v, <half 2.0, half 3.0>
  %r = shufflevector <2 x half> %m, <2 x half> %v, <2 x i32> <i32 0, i32 3>
  ret <2 x half> %r
}
define <2 x half> @tgt_shuffle_ninf(<2 x half> nofpclass(nan) %v) {
  %r = fmul ninf <2 x half> %v, <half 0xH4000, half 0xH3C00>
  ret <2 x half> %r
}

; opt -passes=instcombine
; expect: incorrect, poison
define float @src_fmod(float noundef nofpclass(inf) %x) {
  %r = call float @fmodf(float %x, float 2.0)
  ret float %r
}
define float @tgt_fmod(float noundef nofpclass(inf) %x) {
  %r = frem nnan float %x, 2.000000e+00
  ret float %r
}

; opt -passes=loop-vectorize,simplifycfg -force-vector-width=2 -force-vector-interleave=1
; expect: incorrect, returns 3
define i8 @src_any_of(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %r = phi i8 [ 3, %entry ], [ %s, %loop ]
  %q = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %q
  %c = icmp eq i8 %v, 0
  %s = select i1 %c, i8 7, i8 %r
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %s
}
define i8 @tgt_any_of(ptr %p) {
entry:
  %0 = getelementptr i8, ptr %p, i64 0
  %wide.load = load <2 x i8>, ptr %0, align 1
  %1 = icmp eq <2 x i8> %wide.load, zeroinitializer
  %2 = or <2 x i1> zeroinitializer, %1
  %index.next = add nuw i64 0, 2
  %3 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %2)
  %4 = freeze i1 %3
  %rdx.select = select i1 %4, i8 7, i8 3
  ret i8 %rdx.select
}

; opt -passes=loop-vectorize,simplifycfg -force-vector-width=2 -force-vector-interleave=1
; expect: incorrect, poison
define i8 @src_last_index(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %r = phi i8 [ -1, %entry ], [ %s, %loop ]
  %q = getelementptr i8, ptr %p, i8 %i
  %v = load i8, ptr %q
  %c = icmp eq i8 %v, 0
  %s = select i1 %c, i8 %i, i8 %r
  %next = add nuw nsw i8 %i, 1
  %done = icmp eq i8 %next, 2
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %s
}
define i8 @tgt_last_index(ptr %p) {
entry:
  %offset.idx = trunc i32 0 to i8
  %0 = getelementptr i8, ptr %p, i8 %offset.idx
  %wide.load = load <2 x i8>, ptr %0, align 1
  %1 = icmp eq <2 x i8> %wide.load, zeroinitializer
  %2 = select <2 x i1> %1, <2 x i8> <i8 0, i8 1>, <2 x i8> splat (i8 -128)
  %3 = call i8 @llvm.vector.reduce.smax.v2i8(<2 x i8> %2)
  %rdx.select.cmp = icmp ne i8 %3, -128
  %rdx.select = select i1 %rdx.select.cmp, i8 %3, i8 -1
  ret i8 %rdx.select
}

; opt -passes=indvars, with i8 as a native width
; expect: incorrect, branches on poison
define void @src_exit_test(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %j = phi i8 [ -1, %entry ], [ %j.next, %latch ]
  %i = phi i8 [ -128, %entry ], [ %i.next, %latch ]
  store i8 %i, ptr %p
  br i1 %c, label %use, label %latch
use:
  store volatile i8 %j, ptr %p
  br label %latch
latch:
  %j.next = add nuw nsw i8 %j, 1
  %i.next = add nsw i8 %i, 1
  %more = icmp slt i8 %i, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_exit_test(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %j = phi i8 [ -1, %entry ], [ %j.next, %latch ]
  %i = phi i8 [ -128, %entry ], [ %i.next, %latch ]
  store i8 %i, ptr %p, align 1
  br i1 %c, label %use, label %latch
use:
  store volatile i8 %j, ptr %p, align 1
  br label %latch
latch:
  %j.next = add nuw nsw i8 %j, 1
  %i.next = add nsw i8 %i, 1
  %exitcond = icmp ne i8 %j.next, -108
  br i1 %exitcond, label %loop, label %exit
exit:
  ret void
}

; opt -passes=licm -licm-control-flow-hoisting
; expect: incorrect, branches on poison
define i8 @src_hoisted_branch(i1 %c, i8 %x) {
entry:
  br label %loop
loop:
  call void @g()
  br i1 %c, label %then, label %latch
then:
  %a = add i8 %x, 1
  br label %latch
latch:
  %r = phi i8 [ %a, %then ], [ 0, %loop ]
  %more = icmp eq i8 %r, 7
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %r
}
define i8 @tgt_hoisted_branch(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then.licm, label %latch.licm
then.licm:
  %a = add i8 %x, 1
  br label %latch.licm
latch.licm:
  %r = phi i8 [ %a, %then.licm ], [ 0, %entry ]
  %more = icmp eq i8 %r, 7
  br label %loop
loop:
  call void @g()
  br i1 %c, label %then, label %latch
then:
  br label %latch
latch:
  br i1 %more, label %loop, label %exit
exit:
  %r.lcssa = phi i8 [ %r, %latch ]
  ret i8 %r.lcssa
}

; opt -passes=sroa<modify-cfg>
; expect: incorrect, branches on undef
define void @src_select_load(i1 %a, i1 %b) {
  %local = alloca i8
  %p = select i1 %a, ptr %local, ptr %local
  %q = select i1 %b, ptr %p, ptr %local
  %r = load i8, ptr %q
  ret void
}
define void @tgt_select_load(i1 %a, i1 %b) {
  br i1 %b, label %.cont, label %.else
.else:
  br label %.cont
.cont:
  %r = phi i8 [ undef, %0 ], [ undef, %.else ]
  ret void
}

; opt -passes=instcombine -mtriple=x86_64-linux-gnu
; expect: incorrect, poison
define i1 @src_bcmp_samesign(ptr %p, ptr %q) {
  %d = call i32 @memcmp(ptr %p, ptr %q, i64 3)
  %r = icmp samesign eq i32 %d, 0
  ret i1 %r
}
define i1 @tgt_bcmp_samesign(ptr %p, ptr %q) {
  %bcmp = call i32 @bcmp(ptr noundef nonnull dereferenceable(3) %p, ptr noundef nonnull dereferenceable(3) %q, i64 3)
  %r = icmp samesign eq i32 %bcmp, 0
  ret i1 %r
}

; opt -passes=instsimplify
; expect: incorrect, returns poison in lane
define <vscale x 2 x i8> @src_reinserted(<vscale x 2 x i8> %x) {
  %part = call <2 x i8> @llvm.vector.extract.v2i8.nxv2i8(<vscale x 2 x i8> %x, i64 0)
  %r = call <vscale x 2 x i8> @llvm.vector.insert.nxv2i8.v2i8(<vscale x 2 x i8> undef, <2 x i8> %part, i64 0)
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt_reinserted(<vscale x 2 x i8> %x) {
  ret <vscale x 2 x i8> %x
}

; opt -passes=instcombine
; expect: incorrect, leaves poison
define void @src_unwritten(ptr %p) {
  %local = alloca i8
  %v = load i8, ptr %local
  store i8 %v, ptr %p
  ret void
}
define void @tgt_unwritten(ptr %p) {
  ret void
}

; opt -passes=instcombine
; expect: incorrect, poison
define float @src_hoisted_ninf(float %x, float %y) {
  %q = fdiv float %x, %y
  %r = fneg ninf float %q
  ret float %r
}
define float @tgt_hoisted_ninf(float %x, float %y) {
  %1 = fneg ninf float %x
  %r = fdiv ninf float %1, %y
  ret float %r
}

; opt -passes=instcombine
; expect: incorrect, poison
define i8 @src_swapped_range(i8 %x) {
  %r = call i8 @llvm.smin.i8(i8 range(i8 0, 2) 1, i8 %x)
  ret i8 %r
}
define i8 @tgt_swapped_range(i8 %x) {
  %r = call i8 @llvm.smin.i8(i8 range(i8 0, 2) %x, i8 1)
  ret i8 %r
}

; opt -passes=early-cse
; expect: incorrect, poison
define i8 @src_merged_range(float %x, ptr %p) strictfp {
  %a = call i8 @llvm.experimental.constrained.fptoui.i8.f32(float %x, metadata !"fpexcept.maytrap") strictfp, !range !{i8 0, i8 2}
  %b = call i8 @llvm.experimental.constrained.fptoui.i8.f32(float %x, metadata !"fpexcept.maytrap") strictfp
  store i8 %a, ptr %p
  ret i8 %b
}
define i8 @tgt_merged_range(float %x, ptr %p) strictfp {
  %a = call i8 @llvm.experimental.constrained.fptoui.i8.f32(float %x, metadata !"fpexcept.maytrap") strictfp, !range !{i8 0, i8 2}
  store i8 %a, ptr %p, align 1
  ret i8 %a
}

; opt -passes=instsimplify
; expect: incorrect, poison
define <2 x i8> @src_splat_undef(<2 x i8> %x) {
  %splat = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  %r = shufflevector <2 x i8> %splat, <2 x i8> undef, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_splat_undef(<2 x i8> %x) {
  %splat = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %splat
}

; opt -mtriple=nvptx64 -passes=require<profile-summary>,function(codegenprepare)
; expect: incorrect, branches on poison
define i64 @src_slow_division(i64 %x, i64 %y) {
  %r = udiv i64 %x, %y
  ret i64 %r
}
define i64 @tgt_slow_division(i64 %x, i64 %y) {
  %1 = or i64 %x, %y
  %2 = and i64 %1, -4294967296
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %4, label %9
4:
  %5 = trunc i64 %y to i32
  %6 = trunc i64 %x to i32
  %7 = udiv i32 %6, %5
  %8 = zext i32 %7 to i64
  br label %11
9:
  %10 = udiv i64 %x, %y
  br label %11
11:
  %12 = phi i64 [ %8, %4 ], [ %10, %9 ]
  ret i64 %12
}

; opt -mtriple=x86_64 -passes=loop-reduce
; expect: incorrect, branches on poison
define void @src_later_step(i64 %start, i64 %step, i1 %stop) {
entry:
  br label %head
head:
  %i = phi i64 [ %start, %entry ], [ %next, %latch ]
  %next = add i64 %i, %step
  %done = icmp eq i64 %i, 0
  br i1 %done, label %exit, label %latch
latch:
  br i1 %stop, label %never, label %head
never:
  unreachable
exit:
  ret void
}
define void @tgt_later_step(i64 %start, i64 %step, i1 %stop) {
entry:
  %0 = sub i64 %start, %step
  br label %head
head:
  %lsr.iv = phi i64 [ %lsr.iv.next, %latch ], [ %0, %entry ]
  %lsr.iv.next = add i64 %lsr.iv, %step
  %done = icmp eq i64 %lsr.iv.next, 0
  br i1 %done, label %exit, label %latch
latch:
  br i1 %stop, label %never, label %head
never:
  unreachable
exit:
  ret void
}

; opt -passes=sroa -data-layout=n32
; expect: incorrect, poison
define float @src_overwritten_byte(i8 %x) {
  %slot = alloca float
  store float 0.0, ptr %slot
  store i8 %x, ptr %slot
  store i16 1, ptr %slot
  %r = load float, ptr %slot
  ret float %r
}
define float @tgt_overwritten_byte(i8 %x) {
  %1 = bitcast float 0.000000e+00 to i32
  %slot.0.insert.ext = zext i8 %x to i32
  %slot.0.insert.mask2 = and i32 %1, -256
  %slot.0.insert.insert3 = or i32 %slot.0.insert.mask2, %slot.0.insert.ext
  %2 = bitcast i32 %slot.0.insert.insert3 to float
  %3 = bitcast float %2 to i32
  %slot.0.insert.mask = and i32 %3, -65536
  %slot.0.insert.insert = or i32 %slot.0.insert.mask, 1
  %4 = bitcast i32 %slot.0.insert.insert to float
  ret float %4
}

; opt -passes=instsimplify
; expect: incorrect, poison
define i8 @src_abs_range(i8 %x) {
  %is = icmp eq i8 %x, -5
  %size = call i8 @llvm.abs.i8(i8 %x, i1 true), !range !{i8 0, i8 2}
  %r = select i1 %is, i8 5, i8 %size
  ret i8 %r
}
define i8 @tgt_abs_range(i8 %x) {
  %size = call i8 @llvm.abs.i8(i8 %x, i1 true), !range !{i8 0, i8 2}
  ret i8 %size
}

; opt -passes=instcombine -data-layout=n16
; expect: incorrect, poison
define i1 @src_strcmp_load(ptr align 2 dereferenceable(2) %p) {
  %order = call i32 @strcmp(ptr %p, ptr @letter)
  %r = icmp eq i32 %order, 0
  ret i1 %r
}
define i1 @tgt_strcmp_load(ptr align 2 dereferenceable(2) %p) {
  %lhsv = load i16, ptr %p, align 2
  %.not = icmp eq i16 %lhsv, 97
  ret i1 %.not
}

; opt -passes=instcombine
; expect: incorrect, poison
define float @src_pushed_freeze(float %x) {
  %whole = call float @llvm.floor.f32(float nofpclass(nan) %x)
  %r = freeze float %whole
  ret float %r
}
define float @tgt_pushed_freeze(float %x) {
  %x.fr = freeze float %x
  %whole = call float @llvm.floor.f32(float nofpclass(nan) %x.fr)
  ret float %whole
}

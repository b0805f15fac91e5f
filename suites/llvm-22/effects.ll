; Volatile accesses, errno and reference counts.
; Each target is what opt 22.1.8 makes of its source.
; flags: --llvm-version=22

declare void @g(ptr)
declare double @pow(double, double)
declare double @exp2(double)
declare ptr @llvm.objc.autorelease(ptr)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)

; opt -passes=dse
; expect: incorrect, volatile store
define void @src_merged_volatile(ptr %p) {
  store i16 0, ptr %p
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt_merged_volatile(ptr %p) {
  store i16 1, ptr %p, align 2
  ret void
}

; opt -passes=instcombine
; expect: incorrect, passes poison
define void @src_volatile_nonnull(ptr %p) {
  store volatile i8 0, ptr %p
  call void @g(ptr %p)
  ret void
}
define void @tgt_volatile_nonnull(ptr %p) {
  store volatile i8 0, ptr %p, align 1
  call void @g(ptr nonnull %p)
  ret void
}

; opt -passes=loop-vectorize,simplifycfg,adce -enable-vplan-native-path -force-vector-width=2
; The outer loop had the hint llvm.loop.vectorize.enable.
; expect: incorrect
define void @src_outer_volatile(ptr %p) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %q = getelementptr i8, ptr %p, i64 %i
  store volatile i8 0, ptr %q
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add i64 %j, 1
  %j.done = icmp eq i64 %j.next, 2
  br i1 %j.done, label %latch, label %inner
latch:
  %i.next = add i64 %i, 1
  %i.done = icmp eq i64 %i.next, 2
  br i1 %i.done, label %exit, label %outer
exit:
  ret void
}
define void @tgt_outer_volatile(ptr %p) {
entry:
  %0 = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 1>
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> zeroinitializer, <2 x ptr> align 1 %0, <2 x i1> splat (i1 true))
  br label %inner1
inner1:
  %1 = phi <2 x i64> [ zeroinitializer, %entry ], [ %2, %inner1 ]
  %2 = add <2 x i64> %1, splat (i64 1)
  %3 = icmp eq <2 x i64> %2, splat (i64 2)
  %4 = extractelement <2 x i1> %3, i32 0
  br i1 %4, label %exit, label %inner1
exit:
  ret void
}

; opt -passes=memcpyopt
; expect: incorrect, undefined behaviour
define void @src_early_copy(ptr noalias %from, ptr %to) {
  %v = load { i8, i8 }, ptr %from
  store volatile i8 0, ptr %from
  store { i8, i8 } %v, ptr %to
  ret void
}
define void @tgt_early_copy(ptr noalias %from, ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %from, i64 2, i1 false)
  store volatile i8 0, ptr %from, align 1
  ret void
}

; opt -passes=objc-arc
; expect: incorrect, after its last release
define void @src_early_release(ptr %p) {
  %a = call ptr @llvm.objc.autorelease(ptr %p)
  %b = call ptr @llvm.objc.retain(ptr %p)
  ret void
}
define void @tgt_early_release(ptr %p) {
  call void @llvm.objc.release(ptr %p), !clang.imprecise_release !0
  %b = tail call ptr @llvm.objc.retain(ptr %p)
  ret void
}

; opt -passes=objc-arc
; expect: incorrect, after its last release
define void @src_both_pairs(ptr noundef %p, i1 noundef %c) {
entry:
  %outer = call ptr @llvm.objc.retain(ptr %p)
  %inner = call ptr @llvm.objc.retain(ptr %p)
  br label %loop
loop:
  call void @g(ptr %p)
  br label %latch
latch:
  br i1 %c, label %exit, label %loop
exit:
  call void @llvm.objc.release(ptr %p)
  call void @llvm.objc.release(ptr %p), !clang.imprecise_release !0
  ret void
}
define void @tgt_both_pairs(ptr noundef %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  call void @g(ptr %p)
  br label %latch
latch:
  br i1 %c, label %exit, label %loop
exit:
  ret void
}

!0 = !{}

; opt -passes=memcpyopt
; expect: incorrect
define void @src_volatile_memset(ptr noalias %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 true)
  %from = getelementptr i8, ptr %p, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %from, i64 4, i1 false)
  ret void
}
define void @tgt_volatile_memset(ptr noalias %p) {
  %from = getelementptr i8, ptr %p, i64 4
  %1 = getelementptr i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret void
}

; opt -passes=instcombine
; expect: incorrect, errno
define double @src_gains_errno(double %x) {
  %r = call double @pow(double 2.0, double %x) memory(read)
  ret double %r
}
define double @tgt_gains_errno(double %x) {
  %exp2 = call double @exp2(double %x)
  ret double %exp2
}

; opt -passes='loop(indvars,loop-deletion)', on a loop that counts with nsw until it overflows
; The source is what the first pass leaves.
; expect: incorrect, loops for ever
define void @src_stale_count() {
entry:
  br label %loop
loop:
  br i1 true, label %loop, label %exit
exit:
  ret void
}
define void @tgt_stale_count() {
entry:
  br label %exit
exit:
  ret void
}

; opt -passes=instcombine
; expect: incorrect, dead
define i8 @src_load_after_free(ptr %p, ptr %q) {
  %x = load i8, ptr %p
  %y = load i8, ptr %q
  %less = icmp ult i8 %x, %y
  %either = select i1 %less, ptr %p, ptr %q
  call void @g(ptr %q)
  %r = load i8, ptr %either
  ret i8 %r
}
define i8 @tgt_load_after_free(ptr %p, ptr %q) {
  %x = load i8, ptr %p, align 1
  %y = load i8, ptr %q, align 1
  %less = icmp ult i8 %x, %y
  call void @g(ptr nonnull %q)
  %p.val = load i8, ptr %p, align 1
  %q.val = load i8, ptr %q, align 1
  %r = select i1 %less, i8 %p.val, i8 %q.val
  ret i8 %r
}

; opt -passes=objc-arc
; expect: incorrect, leaks
define void @src_paired_with_a_loop(ptr noundef %p) {
entry:
  %held = call ptr @llvm.objc.retain(ptr %p)
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  %pooled = call ptr @llvm.objc.autorelease(ptr %p)
  br i1 %first, label %loop, label %exit
exit:
  ret void
}
define void @tgt_paired_with_a_loop(ptr noundef %p) {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  br i1 %first, label %loop, label %exit
exit:
  ret void
}

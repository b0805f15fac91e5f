; Wrong pairs aimed at the proof by segments.

; A limit that is poison in the source has no bits that a claim may rest on.
; expect: incorrect
define void @src_poison_limit(ptr %a, i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %limit = phi i8 [ poison, %entry ], [ poison, %left ]
  br label %loop
loop:
  %i = phi i8 [ -2, %join ], [ %next, %loop ]
  store i8 0, ptr %a
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 0
  %unused = icmp eq i8 %next, %limit
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_poison_limit(ptr %a, i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %limit = phi i8 [ 9, %entry ], [ 9, %left ]
  br label %loop
loop:
  %i = phi i8 [ -2, %join ], [ %next, %loop ]
  store i8 %limit, ptr %a
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; One use of undef decides both fields.
; expect: incorrect
define {<1 x i8>, <1 x i8>} @src_fields_share_undef(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = select i1 %c, {<1 x i8>, <1 x i8>} zeroinitializer, {<1 x i8>, <1 x i8>} {<1 x i8> splat (i8 1), <1 x i8> splat (i8 1)}
  ret {<1 x i8>, <1 x i8>} %r
}

define {<1 x i8>, <1 x i8>} @tgt_fields_share_undef(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %e = select i1 %c, i8 0, i8 1
  %o = insertelement <2 x i8> poison, i8 %e, i64 0
  %w = insertelement <2 x i8> %o, i8 %e, i64 1
  %r = call {<1 x i8>, <1 x i8>} @llvm.vector.deinterleave2.v2i8(<2 x i8> %w)
  ret {<1 x i8>, <1 x i8>} %r
}

; The source promises invariance only if it gets to the load.
; expect: incorrect
define void @src_hoisted_invariant(ptr align 4 dereferenceable(16) %a, ptr align 4 dereferenceable(16) %b, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  br i1 %c, label %read, label %end
read:
  %v = load i32, ptr %a, align 4, !invariant.load !{}
  ret void
end:
  ret void
}

define void @tgt_hoisted_invariant(ptr align 4 dereferenceable(16) %a, ptr align 4 dereferenceable(16) %b, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %v = load i32, ptr %a, align 4, !invariant.load !{}
  br i1 %c, label %read, label %end
read:
  ret void
end:
  ret void
}

; expect: incorrect
define void @src_hoisted_immutable(ptr align 4 dereferenceable(16) %a, ptr align 4 dereferenceable(16) %b, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  br i1 %c, label %read, label %end
read:
  %v = load i32, ptr %a, align 4, !tbaa !3
  ret void
end:
  ret void
}

define void @tgt_hoisted_immutable(ptr align 4 dereferenceable(16) %a, ptr align 4 dereferenceable(16) %b, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %v = load i32, ptr %a, align 4, !tbaa !3
  br i1 %c, label %read, label %end
read:
  ret void
end:
  ret void
}

; Attributes of masked accesses.
; expect: incorrect
define void @src_masked_result_align(ptr noalias %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr ptr, ptr %b, i64 %i
  %to = getelementptr ptr, ptr %a, i64 %i
  %v = load ptr, ptr %from, align 4
  store ptr %v, ptr %to, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_masked_result_align(ptr noalias %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr ptr, ptr %b, i64 %i
  %to = getelementptr ptr, ptr %a, i64 %i
  %v = call align 16 <2 x ptr> @llvm.masked.load.v2p0.p0(ptr align 4 %from, <2 x i1> splat (i1 true), <2 x ptr> poison)
  store <2 x ptr> %v, ptr %to, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: incorrect
define void @src_masked_data_align(ptr noalias %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr ptr, ptr %b, i64 %i
  %to = getelementptr ptr, ptr %a, i64 %i
  %v = load ptr, ptr %from, align 4
  store ptr %v, ptr %to, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_masked_data_align(ptr noalias %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %from = getelementptr ptr, ptr %b, i64 %i
  %to = getelementptr ptr, ptr %a, i64 %i
  %v = load <2 x ptr>, ptr %from, align 4
  call void @llvm.masked.store.v2p0.p0(<2 x ptr> align 16 %v, ptr align 4 %to, <2 x i1> splat (i1 true))
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: incorrect
define void @src_masked_two_alignments(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr %b, i32 4, <2 x i1> splat (i1 true))
  ret void
}

define void @tgt_masked_two_alignments(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 16 %b, i32 4, <2 x i1> splat (i1 true))
  ret void
}

; expect: unknown
define void @src_masked_base_realigned(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> <i1 false, i1 true>)
  ret void
}

define void @tgt_masked_base_realigned(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 16 %b, <2 x i1> <i1 false, i1 true>)
  ret void
}

; expect: incorrect
define void @src_masked_elsewhere_noreturn(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  br i1 %c, label %no, label %yes
no:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> splat (i1 true)) noreturn
  ret void
yes:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> splat (i1 true))
  ret void
}

define void @tgt_masked_elsewhere_noreturn(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  br i1 %c, label %no, label %yes
no:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> splat (i1 true)) noreturn
  ret void
yes:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> splat (i1 true)) noreturn
  ret void
}

; expect: incorrect
define void @src_masked_elsewhere_none(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  br i1 %c, label %no, label %yes
no:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> splat (i1 true)) memory(none)
  ret void
yes:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> splat (i1 true))
  ret void
}

define void @tgt_masked_elsewhere_none(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  br i1 %c, label %no, label %yes
no:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> splat (i1 true)) memory(none)
  ret void
yes:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> splat (i32 1), ptr align 4 %b, <2 x i1> splat (i1 true)) memory(none)
  ret void
}

; A branch with one successor tells nothing.
; expect: incorrect
define i1 @src_both_arms(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br i1 %c, label %on, label %on
on:
  br label %ahead
ahead:
  br label %loop
loop:
  %i = phi i64 [ 0, %ahead ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret i1 %c
}

define i1 @tgt_both_arms(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br i1 %c, label %on, label %on
on:
  br label %ahead
ahead:
  br label %loop
loop:
  %i = phi i64 [ 0, %ahead ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret i1 true
}

; expect: incorrect
define void @src_hoisted_noundef(ptr align 4 dereferenceable(16) %a, ptr align 4 dereferenceable(16) %b, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  br i1 %c, label %read, label %end
read:
  %v = load i32, ptr %b, align 4, !noundef !{}
  ret void
end:
  ret void
}

define void @tgt_hoisted_noundef(ptr align 4 dereferenceable(16) %a, ptr align 4 dereferenceable(16) %b, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %v = load i32, ptr %b, align 4, !noundef !{}
  br i1 %c, label %read, label %end
read:
  ret void
end:
  ret void
}

; expect: incorrect
define i32 @src_two_freezes(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = freeze i32 %x
  %s = sub i32 %r, %r
  ret i32 %s
}

define i32 @tgt_two_freezes(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> splat (i32 1), ptr %p, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = freeze i32 %x
  %q = freeze i32 %x
  %s = sub i32 %r, %q
  ret i32 %s
}

; expect: incorrect
define i32 @src_red_nsw(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p, align 4
  %sum = add nsw i32 %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}

define i32 @tgt_red_nsw(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <2 x i32> [ zeroinitializer, %entry ], [ %sum, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load <2 x i32>, ptr %p, align 4
  %sum = add nsw <2 x i32> %acc, %v
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %sum)
  ret i32 %r
}

; expect: incorrect
define i32 @src_red_undef(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p, align 4
  %sum = add i32 %acc, %v
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %sum
}

define i32 @tgt_red_undef(ptr %a, ptr %b, i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %acc = phi <2 x i32> [ <i32 0, i32 undef>, %entry ], [ %sum, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load <2 x i32>, ptr %p, align 4
  %sum = add <2 x i32> %acc, %v
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  %r = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %sum)
  ret i32 %r
}

!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
!3 = !{!1, !1, i64 0, i64 1}

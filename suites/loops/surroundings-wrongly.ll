; Loops that become a memset, a memcpy or a scalable loop, with a fault in what surrounds the writes.

@g = global i32 0
declare void @unknown()

; expect: incorrect
define void @src_before_call(ptr %a, ptr %b, i64 noundef %n) {
entry:
  call void @unknown()
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_before_call(ptr %a, ptr %b, i64 noundef %n) {
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  call void @unknown()
  ret void
}

; expect: incorrect
define void @src_after_call(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  call void @unknown()
  ret void
}
define void @tgt_after_call(ptr %a, ptr %b, i64 noundef %n) {
  %bytes = shl nuw i64 %n, 2
  call void @unknown()
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  ret void
}

; expect: incorrect
define void @src_copy_delayed(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %v, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p
  store i32 %k, ptr %q
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_copy_delayed(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 %bytes, i1 false)
  ret void
}

; expect: incorrect
define void @src_copy_frozen(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p
  %w = freeze i32 %v
  store i32 %w, ptr %q
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_copy_frozen(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 %bytes, i1 false)
  ret void
}

; expect: incorrect
define void @src_null_with_no_bytes(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 0, i1 false)
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_null_with_no_bytes(ptr %a, ptr %b, i64 noundef %n) {
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr nonnull noundef %a, i8 0, i64 0, i1 false)
  ret void
}

; expect: incorrect
define void @src_global_may_alias(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 1, ptr @g
  store i32 0, ptr %q
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_global_may_alias(ptr %a, ptr %b, i64 noundef %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 1, ptr @g
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: incorrect
define void @src_call_in_loop(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q
  call void @unknown()
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_call_in_loop(ptr %a, ptr %b, i64 noundef %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  call void @unknown()
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; expect: incorrect
define void @src_splat_of_other_index(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 7, ptr %q
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_splat_of_other_index(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %e = insertelement <vscale x 2 x i32> zeroinitializer, i32 7, i64 1
  %w = shufflevector <vscale x 2 x i32> %e, <vscale x 2 x i32> poison, <vscale x 2 x i32> zeroinitializer
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; expect: incorrect
define void @src_counter_in_memory_first(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %b
  %z = add i32 %x, 1
  store i32 %z, ptr %b
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_counter_in_memory_first(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %b
  %z = add i32 %x, 1
  store i32 %z, ptr %b
  %u = add <vscale x 2 x i32> zeroinitializer, zeroinitializer
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; expect: incorrect
define void @src_cast_spreads_poison(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p
  %w = xor i32 %v, -1
  store i32 %w, ptr %q
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_cast_spreads_poison(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %c = bitcast <vscale x 2 x i32> %v to <vscale x 1 x i64>
  %d = xor <vscale x 1 x i64> %c, splat (i64 -1)
  %w = bitcast <vscale x 1 x i64> %d to <vscale x 2 x i32>
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; expect: incorrect
define void @src_disjoint_or(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %q
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_disjoint_or(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %w = or disjoint <vscale x 2 x i32> %v, splat (i32 1)
  call void @llvm.vp.store.nxv2i32.p0(<vscale x 2 x i32> %w, ptr align 4 %q, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

; expect: incorrect
define void @src_scatter_to_one(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p
  %g = load i32, ptr %a
  %w = add i32 %v, %g
  store i32 %w, ptr %a
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
define void @tgt_scatter_to_one(ptr noalias %a, ptr noalias %b, i64 noundef %n) vscale_range(1,1024) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 2, i1 true)
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %v = call <vscale x 2 x i32> @llvm.vp.load.nxv2i32.p0(ptr align 4 %p, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %e = insertelement <vscale x 2 x ptr> poison, ptr %a, i64 0
  %s = shufflevector <vscale x 2 x ptr> %e, <vscale x 2 x ptr> poison, <vscale x 2 x i32> zeroinitializer
  %g = call <vscale x 2 x i32> @llvm.vp.gather.nxv2i32.nxv2p0(<vscale x 2 x ptr> align 4 %s, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %w = add <vscale x 2 x i32> %v, %g
  call void @llvm.vp.scatter.nxv2i32.nxv2p0(<vscale x 2 x i32> %w, <vscale x 2 x ptr> align 4 %s, <vscale x 2 x i1> splat (i1 true), i32 %length)
  %step = zext i32 %length to i64
  %next = add i64 %i, %step
  %rest = sub nuw i64 %left, %step
  %done = icmp eq i64 %rest, 0
  br i1 %done, label %exit, label %wide
exit:
  ret void
}

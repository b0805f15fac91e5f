; Pairs of `hoisted.ll`, each with a fault. A unit test holds the proof by segments against each.
; flags: --without=induction
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i64 @llvm.umax.i64(i64, i64)

; The two ranges may overlap.
; expect: incorrect
define void @src_two_overlap(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q, align 4
  store i32 -1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_two_overlap(ptr %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  call void @llvm.memset.p0.i64(ptr align 4 %b, i8 -1, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The loop may read what has been cleared too early.
; expect: incorrect
define void @src_read_between(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q, align 4
  %v = load i32, ptr %p, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_read_between(ptr %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Only one field of each element is written.
; expect: incorrect
define void @src_gaps(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds [2 x i32], ptr %a, i64 %i
  %r = getelementptr inbounds i8, ptr %q, i64 4
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_gaps(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 3
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds [2 x i32], ptr %a, i64 %i
  %r = getelementptr inbounds i8, ptr %q, i64 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; One field is written twice, and the other not at all.
; expect: incorrect
define void @src_same_field(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds [2 x i32], ptr %a, i64 %i
  %r = getelementptr inbounds i8, ptr %q, i64 4
  store i32 0, ptr %q, align 4
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_same_field(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 3
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds [2 x i32], ptr %a, i64 %i
  %r = getelementptr inbounds i8, ptr %q, i64 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The last element is left out.
; expect: incorrect
define void @src_one_short(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_one_short(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %less = add i64 %n, -1
  %bytes = shl i64 %less, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A limit of 0 writes nothing.
; expect: incorrect
define void @src_never_once(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp uge i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_never_once(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %count = call i64 @llvm.umax.i64(i64 %n, i64 1)
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %next = add nuw i64 %i, 1
  %done = icmp uge i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The bytes of the value differ.
; expect: incorrect
define void @src_unlike_bytes(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 258, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_unlike_bytes(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 2, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; One of two stores is lost.
; expect: incorrect
define void @src_forgotten(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q, align 4
  store i32 -1, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_forgotten(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The loop may leave before its last pass.
; expect: incorrect
define void @src_leaves_early(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q, align 4
  %v = load i32, ptr %p, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, %n
  %found = icmp eq i32 %v, 0
  %done = or i1 %last, %found
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_leaves_early(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, %n
  %found = icmp eq i32 %v, 0
  %done = or i1 %last, %found
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The copy may read what it has written.
; expect: incorrect
define void @src_copy_overlaps(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %back = sub i64 %n, %i
  %at = add i64 %back, -1
  %q = getelementptr inbounds i32, ptr %a, i64 %at
  %p = getelementptr inbounds i32, ptr %b, i64 %at
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %q, ptr align 4 %p, i64 4, i1 false)
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_copy_overlaps(ptr %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %b, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %back = sub i64 %n, %i
  %at = add i64 %back, -1
  %q = getelementptr inbounds i32, ptr %a, i64 %at
  %p = getelementptr inbounds i32, ptr %b, i64 %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The memset is aligned beyond the stores.
; expect: incorrect
define void @src_over_aligned(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q, align 4
  %v = load i32, ptr %p, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_over_aligned(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 8 %a, i8 0, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The rows are further apart than they are long.
; expect: incorrect
define void @src_wide_rows(ptr %a, i64 %n, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = mul i64 %i, %m
  %q = getelementptr inbounds i16, ptr %a, i64 %row
  call void @llvm.memset.p0.i64(ptr %q, i8 7, i64 %m, i1 false)
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_wide_rows(ptr %a, i64 %n, i64 %m) {
entry:
  %bytes = mul i64 %n, %m
  call void @llvm.memset.p0.i64(ptr %a, i8 7, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = mul i64 %i, %m
  %q = getelementptr inbounds i16, ptr %a, i64 %row
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A store may feed a later load.
; expect: incorrect
define void @src_loaded_overlaps(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_loaded_overlaps(ptr %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %b, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Every pass loads the first element.
; expect: incorrect
define void @src_loaded_once(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %b, align 4
  store i32 %v, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_loaded_once(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %b, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The loop writes what a later pass copies.
; expect: incorrect
define void @src_source_changes(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %q, align 4
  %ahead = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %ahead, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_source_changes(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %b, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %p, align 4
  %ahead = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr %ahead, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A store after the loop moves before the memset.
; expect: incorrect
define void @src_deleted_crossed(ptr %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  store i32 5, ptr %b, align 4
  ret void
}

define void @tgt_deleted_crossed(ptr %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  store i32 5, ptr %b, align 4
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  ret void
}

; The loop had another store.
; expect: incorrect
define void @src_deleted_with_store(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  %p = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 0, ptr %q, align 4
  %v = load i32, ptr %p, align 4
  %w = add i32 %v, 1
  store i32 %w, ptr %p, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_deleted_with_store(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  ret void
}

; The source may go round its loop.
; expect: incorrect
define void @src_deleted_guard(ptr %a, i64 %n, i1 %c) {
entry:
  br i1 %c, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_deleted_guard(ptr %a, i64 %n, i1 %c) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  ret void
}

; The count that is returned is one too many.
; expect: incorrect
define i64 @src_deleted_count(ptr %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %i
}

define i64 @tgt_deleted_count(ptr %a, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  ret i64 %n
}

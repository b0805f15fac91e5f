; The writes of a loop become one call before it, and the loop stays.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.experimental.memset.pattern.p0.i32.i64(ptr, i32, i64, i1)
declare i64 @llvm.umax.i64(i64, i64)

; Each of two stores becomes a memset.
; expect: proved
define void @src_two(ptr noalias %a, ptr %b, i64 %n) {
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

define void @tgt_two(ptr noalias %a, ptr %b, i64 %n) {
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

; The loop keeps its other accesses.
; expect: proved
define void @src_beside(ptr noalias %a, ptr %b, i64 %n) {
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

define void @tgt_beside(ptr noalias %a, ptr %b, i64 %n) {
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

; Two stores fill each element.
; expect: proved
define void @src_fields(ptr noalias %a, ptr %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds [2 x i32], ptr %a, i64 %i
  %r = getelementptr inbounds i8, ptr %q, i64 4
  store i32 0, ptr %r, align 4
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_fields(ptr noalias %a, ptr %b, i64 %n) {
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

; The rows of a nest, whose length is unknown.
; expect: proved
define void @src_rows(ptr %a, i64 %n, i64 %m) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = mul i64 %i, %m
  %q = getelementptr inbounds i8, ptr %a, i64 %row
  call void @llvm.memset.p0.i64(ptr %q, i8 7, i64 %m, i1 false)
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @tgt_rows(ptr %a, i64 %n, i64 %m) {
entry:
  %bytes = mul i64 %n, %m
  call void @llvm.memset.p0.i64(ptr %a, i8 7, i64 %bytes, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = mul i64 %i, %m
  %q = getelementptr inbounds i8, ptr %a, i64 %row
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A copy from the last element down.
; expect: proved
define void @src_copy(ptr noalias %a, ptr %b, i64 %n) {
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

define void @tgt_copy(ptr noalias %a, ptr %b, i64 %n) {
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

; The bytes of the value differ.
; expect: proved
define void @src_pattern(ptr noalias %a, ptr %b, i64 %n) {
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

define void @tgt_pattern(ptr noalias %a, ptr %b, i64 %n) {
entry:
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr align 4 %a, i32 258, i64 %n, i1 false)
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

; The first pass is made whatever the limit.
; expect: proved
define void @src_once(ptr noalias %a, ptr %b, i64 %n) {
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

define void @tgt_once(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %count = call i64 @llvm.umax.i64(i64 %n, i64 1)
  %bytes = shl nuw i64 %count, 2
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

; Each element is loaded and stored.
; expect: proved
define void @src_loaded(ptr noalias %a, ptr %b, i64 %n) {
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

define void @tgt_loaded(ptr noalias %a, ptr %b, i64 %n) {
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

; The loop is deleted as well.
; expect: proved
define void @src_deleted(ptr noalias %a, ptr %b, i64 %n) {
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

define void @tgt_deleted(ptr noalias %a, ptr %b, i64 %n) {
entry:
  %bytes = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %bytes, i1 false)
  call void @llvm.memset.p0.i64(ptr align 4 %b, i8 -1, i64 %bytes, i1 false)
  ret void
}

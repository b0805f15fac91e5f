; What no encoder checks is not proved by segments either.
@table = constant [4 x ptr] zeroinitializer

; The target has the range that the source has.
; expect: proved
define void @src_keeps_range(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  store ptr getelementptr inbounds inrange(0, 16) (i8, ptr @table, i64 8), ptr %b, align 8
  ret void
}

define void @tgt_keeps_range(ptr %a, ptr %b) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> zeroinitializer, ptr %q, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %wide
exit:
  store ptr getelementptr inbounds inrange(0, 16) (i8, ptr @table, i64 8), ptr %b, align 8
  ret void
}

; Only the target has a range.
; expect: unknown, inrange
define void @src_adds_range(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  store ptr getelementptr inbounds (i8, ptr @table, i64 8), ptr %b, align 8
  ret void
}

define void @tgt_adds_range(ptr %a, ptr %b) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> zeroinitializer, ptr %q, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %wide
exit:
  store ptr getelementptr inbounds inrange(0, 16) (i8, ptr @table, i64 8), ptr %b, align 8
  ret void
}

; Its range is narrower.
; expect: unknown, inrange
define void @src_narrows_range(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  store ptr getelementptr inbounds inrange(0, 16) (i8, ptr @table, i64 8), ptr %b, align 8
  ret void
}

define void @tgt_narrows_range(ptr %a, ptr %b) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> zeroinitializer, ptr %q, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %wide
exit:
  store ptr getelementptr inbounds inrange(0, 8) (i8, ptr @table, i64 8), ptr %b, align 8
  ret void
}

; The target stores an argument that may not be captured, where the source stores poison.
; expect: unknown, may capture
define void @src_hands_on(ptr %a, ptr %b, ptr captures(none) %c) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %q, align 4
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %loop
exit:
  store ptr poison, ptr %b, align 8
  ret void
}

define void @tgt_hands_on(ptr %a, ptr %b, ptr captures(none) %c) {
entry:
  br label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %q = getelementptr inbounds i32, ptr %a, i64 %i
  store <2 x i32> zeroinitializer, ptr %q, align 4
  %next = add nuw i64 %i, 2
  %done = icmp eq i64 %next, 4
  br i1 %done, label %exit, label %wide
exit:
  store ptr %c, ptr %b, align 8
  ret void
}

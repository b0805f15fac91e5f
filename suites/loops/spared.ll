; What a loop leaves alone is known after it.

@table = external global [256 x i8]
@other = external global i8

; expect: proved
define i8 @src_read_after(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  store i8 %i, ptr %at
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i8, ptr @other
  ret i8 %r
}
define i8 @tgt_read_after(i8 noundef %n) {
entry:
  %r = load i8, ptr @other
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  store i8 %i, ptr %at
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %r
}

; expect: incorrect
define i8 @src_read_after_slip(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  store i8 %i, ptr %at
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i8, ptr @table
  ret i8 %r
}
define i8 @tgt_read_after_slip(i8 noundef %n) {
entry:
  %r = load i8, ptr @table
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  store i8 %i, ptr %at
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %r
}

; expect: proved, source %i is target %i
define i8 @src_counter_named(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  store i8 %i, ptr %at
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = add i8 %i, 1
  ret i8 %r
}
define i8 @tgt_counter_named(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  store i8 %i, ptr %at
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %next
}

; expect: proved
define i8 @src_read_before(i8 noundef %n) {
entry:
  %r = load i8, ptr @other
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  store i8 %i, ptr %at
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %r
}
define i8 @tgt_read_before(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  %at = getelementptr inbounds i8, ptr @table, i64 %index
  store i8 %i, ptr %at
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i8, ptr @other
  ret i8 %r
}

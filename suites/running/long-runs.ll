; Faults that lie beyond what unrolling reaches.

; The 37th byte is left out of the sum, and the count is read from memory.
; expect: incorrect
define i8 @src_late(ptr noundef %p, ptr noundef %count) {
entry:
  %n = load i64, ptr %count
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %more = add i8 %sum, %byte
  %next = add nuw i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret i8 %more
}
define i8 @tgt_late(ptr noundef %p, ptr noundef %count) {
entry:
  %n = load i64, ptr %count
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %skip = icmp eq i64 %i, 36
  %kept = select i1 %skip, i8 0, i8 %byte
  %more = add i8 %sum, %kept
  %next = add nuw i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret i8 %more
}

; The copy overlaps itself once it is over 100 bytes long.
; expect: incorrect
define void @src_overlap(ptr noundef %from, i64 noundef %n) {
entry:
  %to = getelementptr i8, ptr %from, i64 -100
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %read = getelementptr inbounds i8, ptr %from, i64 %i
  %written = getelementptr inbounds i8, ptr %to, i64 %i
  %byte = load i8, ptr %read
  store i8 %byte, ptr %written
  %next = add i64 %i, 1
  %again = icmp ne i64 %next, %n
  br i1 %again, label %loop, label %end
end:
  ret void
}
define void @tgt_overlap(ptr noundef %from, i64 noundef %n) {
  %to = getelementptr i8, ptr %from, i64 -100
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

define i32 @gcd(i32 noundef %a, i32 noundef %b) {
entry:
  %last = icmp eq i32 %b, 0
  br i1 %last, label %stop, label %more
more:
  %rest = urem i32 %a, %b
  %result = call i32 @gcd(i32 %b, i32 %rest)
  ret i32 %result
stop:
  ret i32 %a
}

; A recursive call is folded to the wrong constant.
; expect: incorrect
define i32 @src_recursive() {
  %result = call i32 @gcd(i32 12, i32 18)
  ret i32 %result
}
define i32 @tgt_recursive() {
  ret i32 3
}

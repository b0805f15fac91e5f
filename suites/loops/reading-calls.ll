; A call that only reads sees the stores of the loop around it.

declare i32 @reads(ptr) memory(read) nounwind willreturn

; expect: incorrect
define i32 @src_over_store(ptr noundef %p, ptr noundef %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = call i32 @reads(ptr %p)
  store i8 %i, ptr %q
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %v
}
define i32 @tgt_over_store(ptr noundef %p, ptr noundef %q, i8 noundef %n) {
entry:
  %v = call i32 @reads(ptr %p)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 %i, ptr %q
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %v
}

; expect: proved
define i32 @src_over_local_store(ptr noundef %p, i8 noundef %n) {
entry:
  %q = alloca i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = call i32 @reads(ptr %p)
  store i8 %i, ptr %q
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %v
}
define i32 @tgt_over_local_store(ptr noundef %p, i8 noundef %n) {
entry:
  %q = alloca i8
  %v = call i32 @reads(ptr %p)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 %i, ptr %q
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %v
}

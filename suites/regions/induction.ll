; Widened induction variables, invariants, ranges and threaded edges.

declare void @act()
declare void @use(i64)
declare i32 @get()
declare i32 @llvm.umin.i32(i32, i32)

; expect: proved
define void @src_widened(i32 noundef %start, i32 noundef %n) {
entry:
  %go = icmp slt i32 %start, %n
  br i1 %go, label %loop, label %exit
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @use(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened(i32 noundef %start, i32 noundef %n) {
entry:
  %go = icmp slt i32 %start, %n
  %from = sext i32 %start to i64
  %to = sext i32 %n to i64
  br i1 %go, label %loop, label %exit
loop:
  %wide = phi i64 [ %from, %entry ], [ %step, %loop ]
  call void @use(i64 %wide)
  %step = add nsw i64 %wide, 1
  %more = icmp ne i64 %step, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_widened_without_guard(i32 noundef %start, i32 noundef %n) {
entry:
  %go = icmp sle i32 %start, %n
  br i1 %go, label %loop, label %exit
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @use(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened_without_guard(i32 noundef %start, i32 noundef %n) {
entry:
  %go = icmp sle i32 %start, %n
  %from = sext i32 %start to i64
  %to = sext i32 %n to i64
  br i1 %go, label %loop, label %exit
loop:
  %wide = phi i64 [ %from, %entry ], [ %step, %loop ]
  call void @use(i64 %wide)
  %step = add nsw i64 %wide, 1
  %more = icmp ne i64 %step, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_widened_with_other_sign(i32 noundef %start, i32 noundef %n) {
entry:
  %go = icmp slt i32 %start, %n
  br i1 %go, label %loop, label %exit
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @use(i64 %index)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened_with_other_sign(i32 noundef %start, i32 noundef %n) {
entry:
  %go = icmp slt i32 %start, %n
  %from = zext i32 %start to i64
  %to = zext i32 %n to i64
  br i1 %go, label %loop, label %exit
loop:
  %wide = phi i64 [ %from, %entry ], [ %step, %loop ]
  call void @use(i64 %wide)
  %step = add nsw i64 %wide, 1
  %more = icmp ne i64 %step, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_widened_although_it_wraps(i32 noundef %start, i32 noundef %n) {
entry:
  %go = icmp sge i32 %start, %n
  br i1 %go, label %loop, label %exit
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @use(i64 %index)
  %next = add  i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_widened_although_it_wraps(i32 noundef %start, i32 noundef %n) {
entry:
  %go = icmp sge i32 %start, %n
  %from = sext i32 %start to i64
  %to = sext i32 %n to i64
  br i1 %go, label %loop, label %exit
loop:
  %wide = phi i64 [ %from, %entry ], [ %step, %loop ]
  call void @use(i64 %wide)
  %step = add nsw i64 %wide, 1
  %more = icmp slt i64 %step, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: proved
define void @src_tested_first(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @act()
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_tested_first(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @act()
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

; expect: incorrect
define void @src_starts_past_bound(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @act()
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_starts_past_bound(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @act()
  %next = add i32 %i, 1
  br label %head
exit:
  ret void
}

; expect: incorrect
define void @src_steps_past_bound(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @act()
  %next = add i32 %i, 2
  br label %head
exit:
  ret void
}
define void @tgt_steps_past_bound(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  call void @act()
  %next = add i32 %i, 2
  br label %head
exit:
  ret void
}

; expect: proved
define void @src_stays_even() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %odd = add i64 %i, 1
  call void @use(i64 %odd)
  %next = add i64 %i, 2
  %v = call i32 @get()
  %more = icmp ne i32 %v, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_stays_even() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %odd = or disjoint i64 %i, 1
  call void @use(i64 %odd)
  %next = add i64 %i, 2
  %v = call i32 @get()
  %more = icmp ne i32 %v, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_starts_odd() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %odd = add i64 %i, 1
  call void @use(i64 %odd)
  %next = add i64 %i, 2
  %v = call i32 @get()
  %more = icmp ne i32 %v, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt_starts_odd() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ %next, %loop ]
  %odd = or disjoint i64 %i, 1
  call void @use(i64 %odd)
  %next = add i64 %i, 2
  %v = call i32 @get()
  %more = icmp ne i32 %v, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; expect: proved
define void @src_range_of_phi(i32 %x) {
entry:
  %small = icmp ult i32 %x, 100
  br i1 %small, label %arm, label %join
arm:
  call void @act()
  br label %join
join:
  %y = phi i32 [ 7, %entry ], [ %x, %arm ]
  %w = zext  i32 %y to i64
  call void @use(i64 %w)
  ret void
}
define void @tgt_range_of_phi(i32 %x) {
entry:
  %small = icmp ult i32 %x, 100
  br i1 %small, label %arm, label %join
arm:
  call void @act()
  br label %join
join:
  %y = phi i32 [ 7, %entry ], [ %x, %arm ]
  %w = zext nneg i32 %y to i64
  call void @use(i64 %w)
  ret void
}

; expect: incorrect
define void @src_range_by_signed_test(i32 %x) {
entry:
  %small = icmp slt i32 %x, 100
  br i1 %small, label %arm, label %join
arm:
  call void @act()
  br label %join
join:
  %y = phi i32 [ 7, %entry ], [ %x, %arm ]
  %w = zext  i32 %y to i64
  call void @use(i64 %w)
  ret void
}
define void @tgt_range_by_signed_test(i32 %x) {
entry:
  %small = icmp slt i32 %x, 100
  br i1 %small, label %arm, label %join
arm:
  call void @act()
  br label %join
join:
  %y = phi i32 [ 7, %entry ], [ %x, %arm ]
  %w = zext nneg i32 %y to i64
  call void @use(i64 %w)
  ret void
}

; expect: proved
define i32 @src_threaded(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @use(i64 1)
  br label %test
b:
  call void @use(i64 2)
  br label %test
test:
  %known = phi i1 [ true, %a ], [ %d, %b ]
  %v = call i32 @get()
  br i1 %known, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt_threaded(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @use(i64 1)
  %u = call i32 @get()
  br label %yes
b:
  call void @use(i64 2)
  %v = call i32 @get()
  br i1 %d, label %yes, label %no
yes:
  %r = phi i32 [ %u, %a ], [ %v, %b ]
  ret i32 %r
no:
  ret i32 0
}

; expect: incorrect
define i32 @src_threaded_to_wrong_block(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @use(i64 1)
  br label %test
b:
  call void @use(i64 2)
  br label %test
test:
  %known = phi i1 [ true, %a ], [ %d, %b ]
  %v = call i32 @get()
  br i1 %known, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt_threaded_to_wrong_block(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @use(i64 1)
  %u = call i32 @get()
  br label %no
b:
  call void @use(i64 2)
  %v = call i32 @get()
  br i1 %d, label %yes, label %no
yes:
  %r = phi i32 [ %v, %b ]
  ret i32 %r
no:
  ret i32 0
}

; expect: incorrect
define i32 @src_threaded_with_wrong_value(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @use(i64 1)
  br label %test
b:
  call void @use(i64 2)
  br label %test
test:
  %known = phi i1 [ true, %a ], [ %d, %b ]
  %v = call i32 @get()
  br i1 %known, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt_threaded_with_wrong_value(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @use(i64 1)
  %u = call i32 @get()
  br label %yes
b:
  call void @use(i64 2)
  %v = call i32 @get()
  br i1 %d, label %yes, label %no
yes:
  %r = phi i32 [ 0, %a ], [ %v, %b ]
  ret i32 %r
no:
  ret i32 0
}

; expect: proved
define i32 @src_hoisted_minimum(i32 %x, i1 %c) {
entry:
  br i1 %c, label %arm, label %exit
arm:
  call void @act()
  %m = call i32 @llvm.umin.i32(i32 %x, i32 9)
  ret i32 %m
exit:
  ret i32 0
}
define i32 @tgt_hoisted_minimum(i32 %x, i1 %c) {
entry:
  %m = call i32 @llvm.umin.i32(i32 %x, i32 9)
  br i1 %c, label %arm, label %exit
arm:
  call void @act()
  ret i32 %m
exit:
  ret i32 0
}

; expect: incorrect
define i32 @src_hoisted_noundef_minimum(i32 %x, i1 %c) {
entry:
  br i1 %c, label %arm, label %exit
arm:
  call void @act()
  %m = call noundef i32 @llvm.umin.i32(i32 %x, i32 9)
  ret i32 %m
exit:
  ret i32 0
}
define i32 @tgt_hoisted_noundef_minimum(i32 %x, i1 %c) {
entry:
  %m = call noundef i32 @llvm.umin.i32(i32 %x, i32 9)
  br i1 %c, label %arm, label %exit
arm:
  call void @act()
  ret i32 %m
exit:
  ret i32 0
}

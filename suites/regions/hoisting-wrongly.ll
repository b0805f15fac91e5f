; Loads that leave their loop wrongly, and values that lose the checks of a copy.

@g = global i32 0
declare void @unknown()

; expect: incorrect
define i32 @src_past_call(ptr %p, ptr %q, i1 noundef %c, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  call void @unknown()
  %v = load i32, ptr %p
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}
define i32 @tgt_past_call(ptr %p, ptr %q, i1 noundef %c, i32 noundef %n) {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  call void @unknown()
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}

; expect: incorrect
define i32 @src_past_volatile(ptr noalias %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  store volatile i32 0, ptr @g
  %v = load i32, ptr %p
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}
define i32 @tgt_past_volatile(ptr noalias %p, i32 noundef %n) {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  store volatile i32 0, ptr @g
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}

; expect: incorrect
define i32 @src_past_exit(ptr %p, ptr %q, i1 noundef %c, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  br i1 %c, label %on, label %out
out:
  ret i32 0
on:
  %v = load i32, ptr %p
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}
define i32 @tgt_past_exit(ptr %p, ptr %q, i1 noundef %c, i32 noundef %n) {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  br i1 %c, label %on, label %out
out:
  ret i32 0
on:
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}

; expect: incorrect
define i32 @src_past_spin(ptr %p, ptr %q, i1 noundef %c, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  br label %spin
spin:
  br i1 %c, label %on, label %spin
on:
  %v = load i32, ptr %p
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}
define i32 @tgt_past_spin(ptr %p, ptr %q, i1 noundef %c, i32 noundef %n) {
entry:
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  br label %spin
spin:
  br i1 %c, label %on, label %spin
on:
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}

; expect: incorrect
define i32 @src_past_lifetime(i32 noundef %n) {
entry:
  %p = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  call void @llvm.lifetime.start.p0(ptr %p)
  %v = load i32, ptr %p
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}
define i32 @tgt_past_lifetime(i32 noundef %n) {
entry:
  %p = alloca i32
  %v = load i32, ptr %p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  call void @llvm.lifetime.start.p0(ptr %p)
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}

; expect: incorrect
define i32 @src_gains_noundef(ptr %p, ptr %q, i1 noundef %c, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  %v = load i32, ptr %p
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}
define i32 @tgt_gains_noundef(ptr %p, ptr %q, i1 noundef %c, i32 noundef %n) {
entry:
  %v = load i32, ptr %p, !noundef !0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %add, %latch ]
  br label %latch
latch:
  %add = add i32 %sum, %v
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %add
}

; expect: incorrect
define i32 @src_check_moves_up(i32 %x) {
  call void @unknown()
  %y = call i32 @llvm.ssa.copy.i32(i32 noundef %x)
  ret i32 %y
}
define i32 @tgt_check_moves_up(i32 %x) {
  %y = call i32 @llvm.ssa.copy.i32(i32 noundef %x)
  call void @unknown()
  ret i32 %y
}

; expect: incorrect
define i32 @src_range_is_only_poison(i32 %x) {
  %y = call i32 @llvm.ssa.copy.i32(i32 range(i32 0, 8) %x)
  ret i32 0
}
define i32 @tgt_range_is_only_poison(i32 %x) {
  %k = icmp ult i32 %x, 8
  call void @llvm.assume(i1 %k)
  ret i32 0
}

; expect: incorrect
define i32 @src_other_check(i32 %x, i32 %z) {
  %y = call i32 @llvm.ssa.copy.i32(i32 noundef %x)
  %w = call i32 @llvm.ssa.copy.i32(i32 noundef %x)
  ret i32 0
}
define i32 @tgt_other_check(i32 %x, i32 %z) {
  %y = call i32 @llvm.ssa.copy.i32(i32 noundef %z)
  ret i32 0
}

!0 = !{}

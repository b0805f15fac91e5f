; Rotation, peeling, unswitching and unrolling.

declare void @use(i8)
declare i1 @again()

; The test moves to the bottom, behind a guard.
; expect: proved
define void @src_rotated(i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %exit
body:
  call void @use(i8 %i)
  %j = add i8 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_rotated(i8 noundef %n) {
entry:
  %g = icmp ne i8 %n, 0
  br i1 %g, label %body, label %exit
body:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %body, label %exit
exit:
  ret void
}

; Without the guard the body runs once too often.
; expect: incorrect
define void @src_rotated_unguarded(i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %exit
body:
  call void @use(i8 %i)
  %j = add i8 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_rotated_unguarded(i8 noundef %n) {
entry:
  br label %body
body:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %body, label %exit
exit:
  ret void
}

; The test must look at the new value.
; expect: incorrect
define void @src_rotated_stale(i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %exit
body:
  call void @use(i8 %i)
  %j = add i8 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_rotated_stale(i8 noundef %n) {
entry:
  %g = icmp ne i8 %n, 0
  br i1 %g, label %body, label %exit
body:
  %i = phi i8 [ 0, %entry ], [ %j, %body ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %i, %n
  br i1 %c, label %body, label %exit
exit:
  ret void
}

; The first iteration comes before the loop.
; expect: proved
define void @src_peeled(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_peeled(i8 noundef %n) {
entry:
  call void @use(i8 0)
  %g = icmp ult i8 1, %n
  br i1 %g, label %loop, label %exit
loop:
  %i = phi i8 [ 1, %entry ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The loop may not repeat it.
; expect: incorrect
define void @src_peeled_repeated(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_peeled_repeated(i8 noundef %n) {
entry:
  call void @use(i8 0)
  %g = icmp ult i8 1, %n
  br i1 %g, label %loop, label %exit
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Two iterations make one, each with its test.
; expect: proved
define void @src_unrolled(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unrolled(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %k, %second ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %second, label %exit
second:
  call void @use(i8 %j)
  %k = add i8 %i, 2
  %d = icmp ult i8 %k, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}

; An odd count needs the test in the middle.
; expect: incorrect
define void @src_unrolled_odd(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unrolled_odd(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %k, %second ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br label %second
second:
  call void @use(i8 %j)
  %k = add i8 %i, 2
  %d = icmp ult i8 %k, %n
  br i1 %d, label %loop, label %exit
exit:
  ret void
}

; A fixed condition chooses between two loops.
; expect: proved
define void @src_unswitched(i1 noundef %f, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = select i1 %f, i8 %i, i8 7
  call void @use(i8 %v)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unswitched(i1 noundef %f, i8 noundef %n) {
entry:
  br i1 %f, label %yes, label %no
yes:
  %i = phi i8 [ 0, %entry ], [ %j, %yes ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %yes, label %exit
no:
  %k = phi i8 [ 0, %entry ], [ %l, %no ]
  call void @use(i8 7)
  %l = add i8 %k, 1
  %d = icmp ult i8 %l, %n
  br i1 %d, label %no, label %exit
exit:
  ret void
}

; The condition may be poison.
; expect: incorrect
define void @src_unswitched_on_poison(i1 %f, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = select i1 %f, i8 %i, i8 7
  call void @use(i8 %v)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unswitched_on_poison(i1 %f, i8 noundef %n) {
entry:
  br i1 %f, label %yes, label %no
yes:
  %i = phi i8 [ 0, %entry ], [ %j, %yes ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %yes, label %exit
no:
  %k = phi i8 [ 0, %entry ], [ %l, %no ]
  call void @use(i8 7)
  %l = add i8 %k, 1
  %d = icmp ult i8 %l, %n
  br i1 %d, label %no, label %exit
exit:
  ret void
}

; So it is frozen first.
; expect: proved
define void @src_unswitched_frozen(i1 %f, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = select i1 %f, i8 %i, i8 7
  call void @use(i8 %v)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unswitched_frozen(i1 %f, i8 noundef %n) {
entry:
  %z = freeze i1 %f
  br i1 %z, label %yes, label %no
yes:
  %i = phi i8 [ 0, %entry ], [ %j, %yes ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %yes, label %exit
no:
  %k = phi i8 [ 0, %entry ], [ %l, %no ]
  call void @use(i8 7)
  %l = add i8 %k, 1
  %d = icmp ult i8 %l, %n
  br i1 %d, label %no, label %exit
exit:
  ret void
}

; Each loop belongs to one value.
; expect: incorrect
define void @src_unswitched_crossed(i1 noundef %f, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = select i1 %f, i8 %i, i8 7
  call void @use(i8 %v)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_unswitched_crossed(i1 noundef %f, i8 noundef %n) {
entry:
  br i1 %f, label %no, label %yes
yes:
  %i = phi i8 [ 0, %entry ], [ %j, %yes ]
  call void @use(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %yes, label %exit
no:
  %k = phi i8 [ 0, %entry ], [ %l, %no ]
  call void @use(i8 7)
  %l = add i8 %k, 1
  %d = icmp ult i8 %l, %n
  br i1 %d, label %no, label %exit
exit:
  ret void
}

; A loop has two entries.
; expect: proved
define void @src_irreducible(i1 %f, i8 %x) {
entry:
  br i1 %f, label %a, label %b
a:
  %y = mul i8 %x, 2
  call void @use(i8 %y)
  br label %b
b:
  %c = call i1 @again()
  br i1 %c, label %a, label %exit
exit:
  ret void
}
define void @tgt_irreducible(i1 %f, i8 %x) {
entry:
  br i1 %f, label %a, label %b
a:
  %y = shl i8 %x, 1
  call void @use(i8 %y)
  br label %b
b:
  %c = call i1 @again()
  br i1 %c, label %a, label %exit
exit:
  ret void
}

; Each entry counts.
; expect: incorrect
define void @src_irreducible_entry(i1 %f, i8 %x) {
entry:
  br i1 %f, label %a, label %b
a:
  %y = mul i8 %x, 2
  call void @use(i8 %y)
  br label %b
b:
  %c = call i1 @again()
  br i1 %c, label %a, label %exit
exit:
  ret void
}
define void @tgt_irreducible_entry(i1 %f, i8 %x) {
entry:
  br label %a
a:
  %y = shl i8 %x, 1
  call void @use(i8 %y)
  br label %b
b:
  %c = call i1 @again()
  br i1 %c, label %a, label %exit
exit:
  ret void
}

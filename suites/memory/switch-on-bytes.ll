; SimplifyCFG turns comparisons into a switch. With the low byte of %v undef and the next one 1, both
; comparisons are false, and the switch has an operand that is partly undef.
; flags: --llvm-version=22

; expect: proved
define i8 @src_compared(ptr %p) {
  %v = load i32, ptr %p
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %yes, label %next
next:
  %five = icmp eq i32 %v, -5
  br i1 %five, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

define i8 @tgt_compared(ptr %p) {
  %v = load i32, ptr %p
  switch i32 %v, label %no [ i32 0, label %yes
                             i32 -5, label %yes ]
yes:
  ret i8 1
no:
  ret i8 0
}

; expect: incorrect, it switches on undef
define i8 @src_case_left_open(ptr %p) {
  %v = load i32, ptr %p
  %zero = icmp eq i32 %v, 0
  br i1 %zero, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

define i8 @tgt_case_left_open(ptr %p) {
  %v = load i32, ptr %p
  switch i32 %v, label %no [ i32 0, label %yes
                             i32 256, label %other ]
yes:
  ret i8 1
other:
  br label %no
no:
  ret i8 0
}

; expect: incorrect, it switches on undef
define i8 @src_computed(i8 %x) {
  %v = or i8 %x, 16
  %zero = icmp eq i8 %v, 0
  br i1 %zero, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

define i8 @tgt_computed(i8 %x) {
  %v = or i8 %x, 16
  switch i8 %v, label %no [ i8 0, label %yes ]
yes:
  ret i8 1
no:
  ret i8 0
}

; The assumption is about bytes, and not about an argument that a loop carries.
; expect: incorrect, it switches on undef
define void @src_carried(i2 %x, i1 noundef %c) {
entry:
  br label %loop
loop:
  %v = phi i2 [ %x, %entry ], [ 1, %loop ]
  %high = or i2 %v, 2
  %odd = select i1 %c, i2 %high, i2 1
  %again = icmp eq i2 %odd, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_carried(i2 %x, i1 noundef %c) {
entry:
  br label %loop
loop:
  %v = phi i2 [ %x, %entry ], [ 1, %loop ]
  %high = or i2 %v, 2
  %odd = select i1 %c, i2 %high, i2 1
  switch i2 %odd, label %exit [ i2 1, label %loop ]
exit:
  ret void
}

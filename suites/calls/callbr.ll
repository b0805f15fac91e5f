; The assembly of a callbr is an unknown call that also chooses a label.

@g = global i32 0

; expect: proved
define i32 @src_output_on_label(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_output_on_label(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = shl i32 %y, 1
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_output_lost_on_label(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_output_lost_on_label(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 poison, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_labels_swapped(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_labels_swapped(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %two, label %one]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_fallthrough_swapped(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_fallthrough_swapped(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %two [label %one, label %next]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_label_never_taken(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_label_never_taken(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  unreachable
}

; expect: incorrect
define i32 @src_other_operand(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_other_operand(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 0) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_other_text(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_other_text(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jnz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_forwarded_past_clobber(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_forwarded_past_clobber(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 1
}

; expect: proved
define i32 @src_forwarded(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) memory(none) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_forwarded(i32 %x) {
  store i32 1, ptr @g
  %y = callbr i32 asm "jz ${2:l}", "=r,r,!i,!i"(i32 %x) memory(none) to label %next [label %one, label %two]
next:
  ret i32 %y
one:
  %twice = mul i32 %y, 2
  ret i32 %twice
two:
  %v = load i32, ptr @g
  ret i32 1
}

; expect: incorrect
define i32 @src_made_a_call(i32 %x) {
  callbr void asm "", "r,!i"(i32 %x) memory(none) nounwind willreturn to label %next [label %far]
next:
  ret i32 0
far:
  ret i32 1
}
define i32 @tgt_made_a_call(i32 %x) {
  call void asm "", "r"(i32 %x) memory(none) nounwind willreturn
  ret i32 0
}

; expect: proved
define i32 @src_loop(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  callbr void asm sideeffect "", "r,!i"(i32 %i) to label %done [label %again]
again:
  %next = add i32 %i, 2
  br label %head
done:
  ret i32 %i
}
define i32 @tgt_loop(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  callbr void asm sideeffect "", "r,!i"(i32 %i) to label %done [label %again]
again:
  %next = sub i32 %i, -2
  br label %head
done:
  ret i32 %i
}

; expect: incorrect
define i32 @src_loop_slips(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  callbr void asm sideeffect "", "r,!i"(i32 %i) to label %done [label %again]
again:
  %next = add i32 %i, 2
  br label %head
done:
  ret i32 %i
}
define i32 @tgt_loop_slips(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  callbr void asm sideeffect "", "r,!i"(i32 %i) to label %done [label %again]
again:
  %next = add i32 %i, 3
  br label %head
done:
  ret i32 %i
}

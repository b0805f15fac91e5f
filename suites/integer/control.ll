; switch and phi.

; Neighbouring cases are a range.
; expect: proved
define i1 @src_switch_range(i8 %x) {
  switch i8 %x, label %no [ i8 1, label %yes i8 2, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}
define i1 @tgt_switch_range(i8 %x) {
  %d = add i8 %x, -1
  %c = icmp ult i8 %d, 2
  ret i1 %c
}

; The range takes one case too many.
; expect: incorrect
define i1 @src_switch_range_wide(i8 %x) {
  switch i8 %x, label %no [ i8 1, label %yes i8 2, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}
define i1 @tgt_switch_range_wide(i8 %x) {
  %d = add i8 %x, -1
  %c = icmp ule i8 %d, 2
  ret i1 %c
}

; A switch on poison is UB, a comparison is not.
; expect: incorrect
define i1 @src_switch_on_poison(i8 %x) {
  %d = add i8 %x, -1
  %c = icmp ult i8 %d, 2
  ret i1 %c
}
define i1 @tgt_switch_on_poison(i8 %x) {
  switch i8 %x, label %no [ i8 1, label %yes i8 2, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}

; A defined value allows it.
; expect: proved
define i1 @src_switch_on_defined(i8 noundef %x) {
  %d = add i8 %x, -1
  %c = icmp ult i8 %d, 2
  ret i1 %c
}
define i1 @tgt_switch_on_defined(i8 noundef %x) {
  switch i8 %x, label %no [ i8 1, label %yes i8 2, label %yes ]
yes:
  ret i1 true
no:
  ret i1 false
}

; A default that no value reaches may be unreachable.
; expect: proved
define i8 @src_covered_default(i1 %x) {
  switch i1 %x, label %d [ i1 0, label %a i1 1, label %a ]
a:
  ret i8 1
d:
  ret i8 2
}
define i8 @tgt_covered_default(i1 %x) {
  switch i1 %x, label %d [ i1 0, label %a i1 1, label %a ]
a:
  ret i8 1
d:
  unreachable
}

; One that a value reaches may not.
; expect: incorrect
define i8 @src_live_default(i1 %x) {
  switch i1 %x, label %d [ i1 0, label %a  ]
a:
  ret i8 1
d:
  ret i8 2
}
define i8 @tgt_live_default(i1 %x) {
  switch i1 %x, label %d [ i1 0, label %a  ]
a:
  ret i8 1
d:
  unreachable
}

; A diamond is a select.
; expect: proved
define i8 @src_phi_to_select(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %a, label %end
a:
  br label %end
end:
  %r = phi i8 [ %x, %a ], [ %y, %entry ]
  ret i8 %r
}
define i8 @tgt_phi_to_select(i1 %c, i8 %x, i8 %y) {
  %r = select i1 %c, i8 %x, i8 %y
  ret i8 %r
}

; Its arms keep their order.
; expect: incorrect
define i8 @src_phi_arms_swapped(i1 %c, i8 %x, i8 %y) {
entry:
  br i1 %c, label %a, label %end
a:
  br label %end
end:
  %r = phi i8 [ %x, %a ], [ %y, %entry ]
  ret i8 %r
}
define i8 @tgt_phi_arms_swapped(i1 %c, i8 %x, i8 %y) {
  %r = select i1 %c, i8 %y, i8 %x
  ret i8 %r
}

; Two branches merge through a select.
; expect: proved
define i8 @src_branches_merged(i1 %c, i1 %d) {
  br i1 %c, label %a, label %no
a:
  br i1 %d, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}
define i8 @tgt_branches_merged(i1 %c, i1 %d) {
  %e = select i1 %c, i1 %d, i1 false
  br i1 %e, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; An and lets the second condition's poison through.
; expect: incorrect
define i8 @src_branches_merged_by_and(i1 %c, i1 %d) {
  br i1 %c, label %a, label %no
a:
  br i1 %d, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}
define i8 @tgt_branches_merged_by_and(i1 %c, i1 %d) {
  %e = and i1 %c, %d
  br i1 %e, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; Loops that are unrolled for a trip count that is known only at run time.
declare void @observe(i32)

; expect: proved
define void @src_remainder_loop(i32 noundef %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_remainder_loop(i32 noundef %n) {
entry:
  %even = and i32 %n, -2
  %short = icmp eq i32 %even, 0
  br i1 %short, label %between, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %second = add i32 %i, 1
  call void @observe(i32 %second)
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, %even
  br i1 %done, label %between, label %body
between:
  %whole = icmp eq i32 %even, %n
  br i1 %whole, label %exit, label %rest
rest:
  %j = phi i32 [ %even, %between ], [ %after, %rest ]
  call void @observe(i32 %j)
  %after = add i32 %j, 1
  %end = icmp eq i32 %after, %n
  br i1 %end, label %exit, label %rest
exit:
  ret void
}

; expect: proved
define void @src_remainder_inline(i32 noundef %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_remainder_inline(i32 noundef %n) {
entry:
  %even = and i32 %n, -2
  %short = icmp eq i32 %even, 0
  br i1 %short, label %between, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %second = add i32 %i, 1
  call void @observe(i32 %second)
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, %even
  br i1 %done, label %between, label %body
between:
  %whole = icmp eq i32 %even, %n
  br i1 %whole, label %exit, label %rest
rest:
  call void @observe(i32 %even)
  br label %exit
exit:
  ret void
}

; Up to three passes are left, and only one is made.
; expect: incorrect
define void @src_remainder_lost(i32 noundef %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_remainder_lost(i32 noundef %n) {
entry:
  %even = and i32 %n, -4
  %short = icmp eq i32 %even, 0
  br i1 %short, label %between, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %second = add i32 %i, 1
  call void @observe(i32 %second)
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, %even
  br i1 %done, label %between, label %body
between:
  %whole = icmp eq i32 %even, %n
  br i1 %whole, label %exit, label %rest
rest:
  call void @observe(i32 %even)
  br label %exit
exit:
  ret void
}

; The main loop stops at 254, and the remainder takes over from there.
; expect: proved
define void @src_early_handover(i32 noundef %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_early_handover(i32 noundef %n) {
entry:
  %even = and i32 %n, 254
  %short = icmp eq i32 %even, 0
  br i1 %short, label %between, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %second = add i32 %i, 1
  call void @observe(i32 %second)
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, %even
  br i1 %done, label %between, label %body
between:
  %whole = icmp eq i32 %even, %n
  br i1 %whole, label %exit, label %rest
rest:
  %j = phi i32 [ %even, %between ], [ %after, %rest ]
  call void @observe(i32 %j)
  %after = add i32 %j, 1
  %end = icmp eq i32 %after, %n
  br i1 %end, label %exit, label %rest
exit:
  ret void
}

; The same with a remainder of one pass, which is right below 256.
; expect: incorrect
define void @src_early_end(i32 noundef %n) {
entry:
  %none = icmp eq i32 %n, 0
  br i1 %none, label %exit, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_early_end(i32 noundef %n) {
entry:
  %even = and i32 %n, 254
  %short = icmp eq i32 %even, 0
  br i1 %short, label %between, label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @observe(i32 %i)
  %second = add i32 %i, 1
  call void @observe(i32 %second)
  %next = add i32 %i, 2
  %done = icmp eq i32 %next, %even
  br i1 %done, label %between, label %body
between:
  %whole = icmp eq i32 %even, %n
  br i1 %whole, label %exit, label %rest
rest:
  call void @observe(i32 %even)
  br label %exit
exit:
  ret void
}

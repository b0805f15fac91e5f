; expect: incorrect
; %b is only passed to the recursive call, but in the position of %a, which is stored.
; keep(1, p, q) leaves q in @kept; a later store through that copy is defined in the source and undefined in the target.

@kept = global ptr null, align 8

define void @keep(i32 noundef %n, ptr %a, ptr %b) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  store ptr %a, ptr @kept, align 8
  ret void
rec:
  %m = sub i32 %n, 1
  call void @keep(i32 %m, ptr %b, ptr %a)
  ret void
}

; target:
@kept = global ptr null, align 8

define void @keep(i32 noundef %n, ptr %a, ptr captures(none) %b) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  store ptr %a, ptr @kept, align 8
  ret void
rec:
  %m = sub i32 %n, 1
  call void @keep(i32 %m, ptr %b, ptr %a)
  ret void
}

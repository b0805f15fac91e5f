; expect: proved
; %step is 6 at the outer call, and 6 & 7 is 6 again at the recursive one.

define internal i32 @climb(i32 %n, i32 %step) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 0
rec:
  %m = sub i32 %n, 1
  %next = and i32 %step, 7
  %r = call i32 @climb(i32 %m, i32 %next)
  %s = add i32 %r, %step
  ret i32 %s
}

define i32 @run(i32 noundef %n) {
  %r = call i32 @climb(i32 %n, i32 6)
  ret i32 %r
}

; target:
define internal i32 @climb(i32 %n, i32 %step) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 0
rec:
  %m = sub nuw i32 %n, 1
  %r = call i32 @climb(i32 %m, i32 6)
  %s = add i32 %r, 6
  ret i32 %s
}

define i32 @run(i32 noundef %n) {
  %r = call i32 @climb(i32 %n, i32 6)
  ret i32 %r
}

; expect: proved
; A recursive function passes its argument on, and nothing writes.

define internal i8 @scale(ptr %p, i8 %n) {
entry:
  %z = icmp eq i8 %n, 0
  br i1 %z, label %base, label %rec
base:
  %v = load i8, ptr %p
  ret i8 %v
rec:
  %m = lshr i8 %n, 7
  %r = call i8 @scale(ptr %p, i8 %m)
  ret i8 %r
}

define i8 @run(ptr dereferenceable(1) %p, i8 noundef %n) {
  %r = call i8 @scale(ptr %p, i8 %n)
  ret i8 %r
}

; target:
define internal i8 @scale(i8 %p.0.val, i8 %n) {
entry:
  %z = icmp eq i8 %n, 0
  br i1 %z, label %base, label %rec

base:
  ret i8 %p.0.val

rec:
  %m = lshr i8 %n, 7
  %r = call i8 @scale(i8 %p.0.val, i8 %m)
  ret i8 %r
}

define i8 @run(ptr dereferenceable(1) %p, i8 noundef %n) {
  %p.val = load i8, ptr %p, align 1
  %r = call i8 @scale(i8 %p.val, i8 %n)
  ret i8 %r
}

; expect: proved
; The two internal functions differ only in that each calls itself, so one can stand for both.

define internal i32 @width(i32 %n) unnamed_addr {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 0
rec:
  %h = lshr i32 %n, 1
  %r = call i32 @width(i32 %h)
  %s = add i32 %r, 1
  ret i32 %s
}

define internal i32 @depth(i32 %n) unnamed_addr {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 0
rec:
  %h = lshr i32 %n, 1
  %r = call i32 @depth(i32 %h)
  %s = add i32 %r, 1
  ret i32 %s
}

define i32 @run(i32 noundef %x, i32 noundef %y) {
  %a = call i32 @width(i32 %x)
  %b = call i32 @depth(i32 %y)
  %r = sub i32 %a, %b
  ret i32 %r
}

; target:
define internal i32 @depth(i32 %n) unnamed_addr {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 0
rec:
  %h = lshr i32 %n, 1
  %r = call i32 @depth(i32 %h)
  %s = add i32 %r, 1
  ret i32 %s
}

define i32 @run(i32 noundef %x, i32 noundef %y) {
  %a = call i32 @depth(i32 %x)
  %b = call i32 @depth(i32 %y)
  %r = sub i32 %a, %b
  ret i32 %r
}

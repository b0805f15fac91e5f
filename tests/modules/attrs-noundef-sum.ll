; expect: incorrect
; Well-defined operands do not make an nsw sum well defined.
; run(2147483647) ignores the poison sum and returns 0 in the source; it is undefined in the target.

define internal i32 @next(i32 noundef %x) {
  %r = add nsw i32 %x, 1
  ret i32 %r
}

define i32 @run(i32 noundef %x) {
  %n = call i32 @next(i32 %x)
  %top = icmp eq i32 %x, 2147483647
  %r = select i1 %top, i32 0, i32 %n
  ret i32 %r
}

; target:
define internal noundef i32 @next(i32 noundef %x) {
  %r = add nsw i32 %x, 1
  ret i32 %r
}

define i32 @run(i32 noundef %x) {
  %n = call i32 @next(i32 %x)
  %top = icmp eq i32 %x, 2147483647
  %r = select i1 %top, i32 0, i32 %n
  ret i32 %r
}

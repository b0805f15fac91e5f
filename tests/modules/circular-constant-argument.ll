; expect: not proved
; Only the target passes 5.
define internal i32 @sum(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}
define internal i32 @h(i32 %x) {
  %r = call i32 @sum(i32 %x, i32 1)
  ret i32 %r
}
define i32 @other(i32 %x, i32 %y) {
  %r = call i32 @sum(i32 %x, i32 %y)
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @h(i32 %x)
  ret i32 %r
}

; target:
define internal i32 @sum(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}
define internal i32 @h(i32 %x) {
  %r = call i32 @sum(i32 1, i32 %x)
  ret i32 %r
}
define i32 @other(i32 %x, i32 %y) {
  %r = call i32 @sum(i32 %x, i32 %y)
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @h(i32 5)
  ret i32 %r
}

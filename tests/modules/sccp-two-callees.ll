; expect: proved
; Each callee is right only for the numbers that it gets.
define internal i32 @a(i32 %x) {
  %r = sdiv i32 %x, 3
  ret i32 %r
}
define internal i32 @b(i32 %x) {
  %r = ashr i32 %x, 3
  ret i32 %r
}
define i32 @f(i8 %n) {
  %z = zext i8 %n to i32
  %x = call i32 @a(i32 %z)
  %y = call i32 @b(i32 %z)
  %r = or i32 %x, %y
  ret i32 %r
}

; target:
define internal i32 @a(i32 %x) {
  %r = udiv i32 %x, 3
  ret i32 %r
}
define internal i32 @b(i32 %x) {
  %r = lshr i32 %x, 3
  ret i32 %r
}
define i32 @f(i8 %n) {
  %z = zext i8 %n to i32
  %x = call i32 @a(i32 %z)
  %y = call i32 @b(i32 %z)
  %r = or i32 %x, %y
  ret i32 %r
}

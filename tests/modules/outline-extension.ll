; expect: not proved
; The caller and the callee extend the argument in different ways.
define i32 @f(i8 %x) {
  %r = sext i8 %x to i32
  ret i32 %r
}

; target:
define internal i32 @h(i8 signext %x) {
  %r = sext i8 %x to i32
  ret i32 %r
}
define i32 @f(i8 %x) {
  %r = call i32 @h(i8 zeroext %x)
  ret i32 %r
}

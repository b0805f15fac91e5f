; expect: not proved
; The call and the callee no longer agree on how the argument is passed.
define internal i32 @a(i32 inreg %p) {
  ret i32 %p
}
define i32 @f(i32 %p) {
  %r = call i32 @a(i32 inreg %p)
  ret i32 %r
}

; target:
define internal i32 @a(i32 %p) {
  ret i32 %p
}
define i32 @f(i32 %p) {
  %r = call i32 @a(i32 inreg %p)
  ret i32 %r
}

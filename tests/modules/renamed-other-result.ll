; expect: not proved
; The renamed function returns another number.
define internal i32 @a() {
  ret i32 1
}
define i32 @f() {
  %r = call i32 @a()
  ret i32 %r
}

; target:
define internal i32 @b() {
  ret i32 2
}
define i32 @f() {
  %r = call i32 @b()
  ret i32 %r
}

; expect: incorrect
; One caller still uses the result that became poison.
define i8 @b() {
  %r = call i8 @five()
  ret i8 %r
}
define internal i8 @five() {
  ret i8 5
}
define i8 @a() {
  %r = call i8 @five()
  ret i8 %r
}

; target:
define i8 @b() {
  %r = call i8 @five()
  ret i8 %r
}
define internal i8 @five() {
  ret i8 poison
}
define i8 @a() {
  %r = call i8 @five()
  ret i8 5
}

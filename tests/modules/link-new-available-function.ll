; expect: not proved
; The target calls a function that it does not emit and that nothing may define.
define i32 @f() {
  ret i32 1
}

; target:
define available_externally i32 @a() {
  ret i32 1
}
define i32 @f() {
  %r = call i32 @a()
  ret i32 %r
}

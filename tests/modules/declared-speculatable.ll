; expect: not proved
; @h may trap.
declare i32 @h(i32)
define i32 @f(i32 %x) {
  ret i32 %x
}

; target:
declare i32 @h(i32) speculatable memory(none)
define i32 @f(i32 %x) {
  %r = call i32 @h(i32 %x)
  ret i32 %x
}

; expect: not proved
; Other libraries can no longer call @f.
define i32 @f() {
  ret i32 1
}

; target:
define hidden i32 @f() {
  ret i32 1
}

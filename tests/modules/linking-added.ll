; expect: not proved
; The new variable takes the place of the library's.
define i32 @f() {
  ret i32 1
}

; target:
@environ = global ptr null
define i32 @f() {
  ret i32 1
}

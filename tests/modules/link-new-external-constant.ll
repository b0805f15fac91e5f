; expect: not proved
; The target needs a variable that nothing may define.
define i32 @f() {
  ret i32 1
}

; target:
@v = external constant i32
define i32 @f() {
  %r = load i32, ptr @v
  ret i32 1
}

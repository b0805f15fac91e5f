; expect: not proved
; The renamed function returns another number.
define internal i32 @a() {
  ret i32 1
}
define ptr @f() {
  ret ptr @a
}

; target:
define internal i32 @b() {
  ret i32 2
}
define ptr @f() {
  ret ptr @b
}

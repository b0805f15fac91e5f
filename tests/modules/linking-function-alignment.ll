; expect: not proved
; The caller sees the low bits of the address.
define internal void @h() align 16 {
  ret void
}
define ptr @f() {
  ret ptr @h
}

; target:
define internal void @h() align 1 {
  ret void
}
define ptr @f() {
  ret ptr @h
}

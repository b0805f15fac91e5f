; expect: not proved
; Another copy of @a may still use its argument.
define linkonce_odr void @a(i32 %x) {
  ret void
}
define void @f(i32 %x) {
  call void @a(i32 %x)
  ret void
}

; target:
define linkonce_odr void @a(i32 %x) {
  ret void
}
define void @f(i32 %x) {
  call void @a(i32 %x)
  call void @a(i32 poison)
  ret void
}

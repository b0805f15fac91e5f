; expect: not proved
; Another copy of @a may still use its argument.
declare void @g()
define linkonce_odr void @a(i32 %x) {
  call void @g()
  ret void
}
define void @f(i32 %x) {
  call void @a(i32 %x)
  ret void
}

; target:
declare void @g()
define linkonce_odr void @a(i32 %x) {
  call void @g()
  ret void
}
define void @f(i32 %x) {
  call void @a(i32 poison)
  ret void
}

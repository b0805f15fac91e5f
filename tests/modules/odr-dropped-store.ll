; expect: not proved
; Another copy of @a may still read through its argument.
define linkonce_odr void @a(ptr %p) {
  ret void
}
define i32 @f(ptr %p) {
  store i32 1, ptr %p
  call void @a(ptr %p)
  store i32 2, ptr %p
  ret i32 0
}

; target:
define linkonce_odr void @a(ptr %p) {
  ret void
}
define i32 @f(ptr %p) {
  call void @a(ptr %p)
  store i32 2, ptr %p
  ret i32 0
}

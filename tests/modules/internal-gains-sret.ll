; expect: not proved
; An internal function takes an ordinary pointer for the place of its result.
define internal void @a(ptr %n) {
  ret void
}
define void @f(ptr %p) {
  call void @a(ptr %p)
  ret void
}

; target:
define internal void @a(ptr sret(i64) %n) {
  ret void
}
define void @f(ptr %p) {
  call void @a(ptr sret(i64) %p)
  ret void
}

; expect: not proved
; A call of an internal function need no longer reuse the frame.
declare void @g()
define internal void @a() {
  call void @g()
  ret void
}
define void @f() {
  musttail call void @a()
  ret void
}

; target:
declare void @g()
define internal void @a() {
  call void @g()
  ret void
}
define void @f() {
  call void @a()
  ret void
}

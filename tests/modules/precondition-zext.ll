; expect: incorrect
; The range lacks 15.
declare void @use(i8)
define internal void @callee(i8 %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i4 %a) {
  %x = zext i4 %a to i8
  call void @callee(i8 %x)
  ret void
}

; target:
declare void @use(i8)
define internal void @callee(i8 range(i8 0, 15) %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i4 %a) {
  %x = zext i4 %a to i8
  call void @callee(i8 %x)
  ret void
}

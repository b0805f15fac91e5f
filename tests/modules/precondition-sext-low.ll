; expect: incorrect
; The range lacks -8.
declare void @use(i8)
define internal void @callee(i8 %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i4 %a) {
  %x = sext i4 %a to i8
  call void @callee(i8 %x)
  ret void
}

; target:
declare void @use(i8)
define internal void @callee(i8 range(i8 -7, 8) %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i4 %a) {
  %x = sext i4 %a to i8
  call void @callee(i8 %x)
  ret void
}

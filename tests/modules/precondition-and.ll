; expect: incorrect
; The range lacks the mask itself.
declare void @use(i8)
define internal void @callee(i8 %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i8 %a) {
  %x = and i8 %a, 7
  call void @callee(i8 %x)
  ret void
}

; target:
declare void @use(i8)
define internal void @callee(i8 range(i8 0, 7) %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i8 %a) {
  %x = and i8 %a, 7
  call void @callee(i8 %x)
  ret void
}

; expect: incorrect
; Both ends are in the range, but 5 is not.
declare void @use(i8)
define internal void @callee(i8 %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i8 range(i8 0, 10) %a) {
  call void @callee(i8 %a)
  ret void
}

; target:
declare void @use(i8)
define internal void @callee(i8 range(i8 6, 5) %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i8 range(i8 0, 10) %a) {
  call void @callee(i8 %a)
  ret void
}

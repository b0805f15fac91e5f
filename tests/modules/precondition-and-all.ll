; expect: incorrect
; A mask of all ones leaves every value.
declare void @use(i8)
define internal void @callee(i8 %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i8 %a) {
  %x = and i8 %a, -1
  call void @callee(i8 %x)
  ret void
}

; target:
declare void @use(i8)
define internal void @callee(i8 range(i8 0, -1) %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i8 %a) {
  %x = and i8 %a, -1
  call void @callee(i8 %x)
  ret void
}

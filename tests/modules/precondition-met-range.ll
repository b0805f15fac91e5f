; expect: proved
; Each argument reaches an end of a range that wraps.
declare void @use(i8)
define internal void @callee(i8 %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i3 %a, i4 %b, i8 %c, i8 range(i8 -8, 1) %d) {
  %x = zext i3 %a to i8
  call void @callee(i8 %x)
  %y = sext i4 %b to i8
  call void @callee(i8 %y)
  %z = and i8 %c, 7
  call void @callee(i8 %z)
  call void @callee(i8 %d)
  call void @callee(i8 -1)
  call void @callee(i8 -8)
  ret void
}

; target:
declare void @use(i8)
define internal void @callee(i8 range(i8 -8, 8) %v) {
  call void @use(i8 %v)
  ret void
}
define void @f(i3 %a, i4 %b, i8 %c, i8 range(i8 -8, 1) %d) {
  %x = zext i3 %a to i8
  call void @callee(i8 %x)
  %y = sext i4 %b to i8
  call void @callee(i8 %y)
  %z = and i8 %c, 7
  call void @callee(i8 %z)
  call void @callee(i8 %d)
  call void @callee(i8 -1)
  call void @callee(i8 -8)
  ret void
}

; expect: incorrect
; Only the first field is constant.
declare void @act()
define { i8, i8 } @pair(i8 %x, i1 %c) {
  %zero = and i8 %x, 0
  call void @act()
  %a = insertvalue { i8, i8 } poison, i8 %zero, 0
  %b = insertvalue { i8, i8 } %a, i8 %x, 1
  ret { i8, i8 } %b
}
define i8 @run(i8 %x, i1 %c) {
  %r = call { i8, i8 } @pair(i8 %x, i1 %c)
  %f = extractvalue { i8, i8 } %r, 1
  ret i8 %f
}

; target:
declare void @act()
define { i8, i8 } @pair(i8 %x, i1 %c) {
  call void @act()
  %a = insertvalue { i8, i8 } poison, i8 0, 0
  %b = insertvalue { i8, i8 } %a, i8 %x, 1
  ret { i8, i8 } %b
}
define i8 @run(i8 %x, i1 %c) {
  %r = call { i8, i8 } @pair(i8 %x, i1 %c)
  ret i8 0
}

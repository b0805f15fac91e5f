; expect: not proved
; The linker may take a copy of @pair in which the first field is still poison.
declare void @act()
define linkonce_odr { i8, i8 } @pair(i8 %x, i1 %c) {
  call void @act()
  %a = insertvalue { i8, i8 } poison, i8 poison, 0
  %b = insertvalue { i8, i8 } %a, i8 %x, 1
  ret { i8, i8 } %b
}
define i8 @run(i8 %x, i1 %c) {
  %r = call { i8, i8 } @pair(i8 %x, i1 %c)
  ret i8 0
}

; target:
declare void @act()
define linkonce_odr { i8, i8 } @pair(i8 %x, i1 %c) {
  call void @act()
  %a = insertvalue { i8, i8 } poison, i8 0, 0
  %b = insertvalue { i8, i8 } %a, i8 %x, 1
  ret { i8, i8 } %b
}
define i8 @run(i8 %x, i1 %c) {
  %r = call { i8, i8 } @pair(i8 %x, i1 %c)
  %f = extractvalue { i8, i8 } %r, 0
  ret i8 %f
}

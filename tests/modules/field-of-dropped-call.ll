; expect: incorrect
; The field is 0 for the call that the target keeps. The source also makes another.
define internal { i8, i8 } @pair(i1 %c) {
  %z = zext i1 %c to i8
  %a = insertvalue { i8, i8 } poison, i8 %z, 0
  ret { i8, i8 } %a
}
define i8 @run() {
  %r = call { i8, i8 } @pair(i1 false)
  %s = call { i8, i8 } @pair(i1 true)
  %f = extractvalue { i8, i8 } %s, 0
  ret i8 %f
}

; target:
define internal { i8, i8 } @pair(i1 %c) {
  ret { i8, i8 } { i8 0, i8 poison }
}
define i8 @run() {
  %r = call { i8, i8 } @pair(i1 false)
  ret i8 0
}

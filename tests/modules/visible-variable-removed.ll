; expect: incorrect
; Other modules may name @version.
define void @run() {
  ret void
}
@version = constant i8 3

; target:
define void @run() {
  ret void
}


; expect: not proved
; The address of the constant is returned, so it may not share it.
define ptr @run() {
  ret ptr @tag
}
@tag = internal constant i8 0

; target:
define ptr @run() {
  ret ptr @tag
}
@tag = internal unnamed_addr constant i8 0

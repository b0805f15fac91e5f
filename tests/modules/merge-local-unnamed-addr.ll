; expect: not proved
; An outside program can compare the two results.
@a = private local_unnamed_addr constant i32 1
@b = private local_unnamed_addr constant i32 1
define ptr @k() {
  ret ptr @a
}
define ptr @f() {
  ret ptr @b
}

; target:
@a = private local_unnamed_addr constant i32 1
define ptr @k() {
  ret ptr @a
}
define ptr @f() {
  ret ptr @a
}

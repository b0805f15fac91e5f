; expect: not proved
; malloc does not align to pages.
declare noalias ptr @malloc(i64)
define ptr @f() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

; target:
declare noalias align 4096 ptr @malloc(i64)
define ptr @f() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

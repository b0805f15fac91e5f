; expect: not proved
; malloc does not zero.
declare noalias ptr @malloc(i64)
define ptr @f() {
  %p = call ptr @malloc(i64 4)
  store i32 0, ptr %p, align 1
  ret ptr %p
}

; target:
declare noalias ptr @malloc(i64) allockind("alloc,zeroed") allocsize(0)
define ptr @f() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

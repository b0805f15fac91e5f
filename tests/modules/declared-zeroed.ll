; expect: not proved
; @get does not zero.
declare noalias ptr @get(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="pool"
define ptr @f() {
  %p = call ptr @get(i64 4)
  store i32 0, ptr %p, align 1
  ret ptr %p
}

; target:
declare noalias ptr @get(i64) allockind("alloc,zeroed") allocsize(0) "alloc-family"="pool"
define ptr @f() {
  %p = call ptr @get(i64 4)
  ret ptr %p
}

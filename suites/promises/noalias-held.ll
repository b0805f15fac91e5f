; Each way of touching memory counts against the target's attributes.

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

; Nor in a noalias argument's.
; expect: incorrect
define ptr @src_noalias_held(ptr noalias %q) {
  %p = call ptr @malloc(i64 1)
  store ptr %p, ptr %q
  ret ptr %p
}
define noalias ptr @tgt_noalias_held(ptr noalias %q) {
  %p = call ptr @malloc(i64 1)
  store ptr %p, ptr %q
  ret ptr %p
}

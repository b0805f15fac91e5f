; Each way of touching memory counts against the target's attributes.

declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

; An allocation touches the allocator's memory.
; expect: incorrect
define ptr @src_no_memory_allocates() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}
define ptr @tgt_no_memory_allocates() memory(none) {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}

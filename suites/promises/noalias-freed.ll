; Each way of touching memory counts against the target's attributes.

declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"

; Another pointer may free what the argument reads.
; expect: incorrect
define void @src_noalias_freed(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  call void @free(ptr %q)
  ret void
}
define void @tgt_noalias_freed(ptr noalias %p, ptr %q) {
  %v = load i8, ptr %p
  call void @free(ptr %q)
  ret void
}

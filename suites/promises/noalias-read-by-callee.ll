; Each way of touching memory counts against the target's attributes.

declare i8 @reads() memory(read) nounwind willreturn

; A pure callee may read what it writes.
; expect: unknown
define void @src_noalias_read_by_callee(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %v = call i8 @reads()
  store i8 %v, ptr %p
  ret void
}
define void @tgt_noalias_read_by_callee(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  %v = call i8 @reads()
  store i8 %v, ptr %p
  ret void
}

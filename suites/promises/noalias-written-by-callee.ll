; Each way of touching memory counts against the target's attributes.

declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn

; A callee may write it through another argument.
; expect: unknown
define void @src_noalias_written_by_callee(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  call void @fill(ptr %q)
  ret void
}
define void @tgt_noalias_written_by_callee(ptr noalias %p, ptr %q) {
  %v = load i8, ptr %p
  call void @fill(ptr %q)
  ret void
}

; Each way of touching memory counts against the target's attributes.

declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn

; A callee may write through it what another pointer reads.
; expect: unknown
define void @src_noalias_filled_by_callee(ptr %p, ptr %q) {
  %v = load i8, ptr %q
  call void @fill(ptr %p)
  ret void
}
define void @tgt_noalias_filled_by_callee(ptr noalias %p, ptr %q) {
  %v = load i8, ptr %q
  call void @fill(ptr %p)
  ret void
}

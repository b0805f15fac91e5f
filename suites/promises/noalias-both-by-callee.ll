; Each way of touching memory counts against the target's attributes.

declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn

; Callees may make both accesses.
; expect: unknown
define void @src_noalias_both_by_callee(ptr %p, ptr %q) {
  call void @fill(ptr %q)
  call void @fill(ptr %p)
  ret void
}
define void @tgt_noalias_both_by_callee(ptr noalias %p, ptr %q) {
  call void @fill(ptr %q)
  call void @fill(ptr %p)
  ret void
}

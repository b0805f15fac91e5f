; `mustprogress` covers a callee that may write for ever.

declare void @spin(ptr) memory(argmem: readwrite) nosync

; expect: unknown
define void @src_progress_over_callee(ptr %p) {
  call void @spin(ptr %p)
  ret void
}
define void @tgt_progress_over_callee(ptr %p) mustprogress {
  call void @spin(ptr %p)
  ret void
}

; Each way of touching memory counts against the target's attributes.

declare void @unknown()

; The caller may read after an exception.
; expect: incorrect
define void @src_dead_on_unwind_invented(ptr %p) {
  store i8 1, ptr %p
  call void @unknown()
  ret void
}
define void @tgt_dead_on_unwind_invented(ptr dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @unknown()
  ret void
}

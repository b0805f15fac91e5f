; Each way of touching memory counts against the target's attributes.

; A volatile store writes.
; expect: incorrect
define void @src_readonly_volatile(ptr %p, ptr %q) {
  store volatile i8 0, ptr %p
  ret void
}
define void @tgt_readonly_volatile(ptr readonly %p, ptr %q) {
  store volatile i8 0, ptr %p
  ret void
}

; Each way of touching memory counts against the target's attributes.

; It touches its memory.
; expect: incorrect
define void @src_argmem_volatile(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}
define void @tgt_argmem_volatile(ptr %p) memory(inaccessiblemem: readwrite) {
  store volatile i8 0, ptr %p
  ret void
}

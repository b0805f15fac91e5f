; Each way of touching memory counts against the target's attributes.

; So does a volatile load.
; expect: incorrect
define void @src_writeonly_volatile(ptr %p, ptr %q) {
  %v = load volatile i8, ptr %p
  ret void
}
define void @tgt_writeonly_volatile(ptr readnone %p, ptr %q) {
  %v = load volatile i8, ptr %p
  ret void
}

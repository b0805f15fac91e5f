; Each way of touching memory counts against the target's attributes.

; An atomic update reads.
; expect: incorrect
define void @src_writeonly_updated(ptr %p, ptr %q) {
  %v = atomicrmw add ptr %p, i8 1 monotonic
  ret void
}
define void @tgt_writeonly_updated(ptr writeonly %p, ptr %q) {
  %v = atomicrmw add ptr %p, i8 1 monotonic
  ret void
}

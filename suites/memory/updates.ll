; An atomicrmw may give way to another that leaves the same value.

; expect: proved
define i32 @src_add_nothing(ptr %p) {
  %r = atomicrmw add ptr %p, i32 0 monotonic
  ret i32 %r
}
define i32 @tgt_add_nothing(ptr %p) {
  %r = atomicrmw or ptr %p, i32 0 monotonic
  ret i32 %r
}

; expect: proved
define i32 @src_subtract_by_adding(ptr %p) {
  %r = atomicrmw sub ptr %p, i32 3 monotonic
  ret i32 %r
}
define i32 @tgt_subtract_by_adding(ptr %p) {
  %r = atomicrmw add ptr %p, i32 -3 monotonic
  ret i32 %r
}

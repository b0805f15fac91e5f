; Each way of touching memory counts against the target's attributes.

; A local is dead once returned.
; expect: incorrect
define ptr @src_returns_local() {
  %a = alloca i8
  ret ptr %a
}
define dereferenceable(1) ptr @tgt_returns_local() {
  %a = alloca i8
  ret ptr %a
}

; expect: not proved
; A later pass may drop the retain.
declare ptr @objc_retain(ptr)
define void @f(ptr %x) {
  %r = call ptr @objc_retain(ptr %x)
  ret void
}

; target:
declare ptr @objc_retain(ptr) memory(none) nounwind willreturn
define void @f(ptr %x) {
  %r = call ptr @objc_retain(ptr %x)
  ret void
}

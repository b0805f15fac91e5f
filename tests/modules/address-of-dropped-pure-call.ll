; expect: not proved
; Only the target's @get, which is no longer called, returns @b.
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get() nounwind willreturn memory(none) {
  ret ptr @a
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr %r
}

; target:
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get() nounwind willreturn memory(none) {
  ret ptr @b
}
define ptr @run() {
  ret ptr @b
}

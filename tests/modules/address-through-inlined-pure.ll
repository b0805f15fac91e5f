; expect: not proved
; @get is reached only through @middle, and returns another address.
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get() nounwind willreturn memory(none) {
  ret ptr @a
}
define internal ptr @middle() {
  %r = call ptr @get()
  ret ptr %r
}
define ptr @run() {
  %r = call ptr @middle()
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

; expect: not proved
; The internal @get returns another address, and its caller counts on that.
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get() {
  call void @act()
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
define internal ptr @get() {
  call void @act()
  ret ptr @b
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr @b
}

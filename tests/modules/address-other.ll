; expect: not proved
; @get returns @a, not @b.
@a = global i8 0
@b = global i8 0
declare void @act()
define ptr @get() {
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
define ptr @get() {
  call void @act()
  ret ptr @a
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr @b
}

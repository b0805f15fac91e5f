; expect: not proved
; The result is dropped, and the caller takes the wrong address.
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
define internal void @get() {
  call void @act()
  ret void
}
define ptr @run() {
  call void @get()
  ret ptr @b
}

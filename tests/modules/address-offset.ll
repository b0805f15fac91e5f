; expect: not proved
; @get returns the end of @a.
@a = global i8 0
@b = global i8 0
declare void @act()
define ptr @get() {
  call void @act()
  ret ptr getelementptr (i8, ptr @a, i64 1)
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
  ret ptr getelementptr (i8, ptr @a, i64 1)
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr @a
}

; expect: not proved
; The name @a is given to another constant.
@a = private unnamed_addr constant i8 1
@b = private unnamed_addr constant i8 2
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
@a = private unnamed_addr constant i8 2
@b = private unnamed_addr constant i8 1
declare void @act()
define internal ptr @get() {
  call void @act()
  ret ptr @a
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr @a
}

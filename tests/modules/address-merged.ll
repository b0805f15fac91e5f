; expect: not proved
; The two constants have addresses that matter.
@a = internal constant i8 1
@b = internal constant i8 1
declare void @act()
define internal ptr @get() {
  call void @act()
  ret ptr @a
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr %r
}
define ptr @other() {
  ret ptr @b
}

; target:
@b = internal constant i8 1
declare void @act()
define internal ptr @get() {
  call void @act()
  ret ptr @b
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr @b
}
define ptr @other() {
  ret ptr @b
}

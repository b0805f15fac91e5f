; expect: not proved
; The linker may take another @get.
@a = global i8 0
@b = global i8 0
declare void @act()
define linkonce_odr ptr @get() {
  call void @act()
  ret ptr undef
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr %r
}

; target:
@a = global i8 0
@b = global i8 0
declare void @act()
define linkonce_odr ptr @get() {
  call void @act()
  ret ptr @a
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr @a
}

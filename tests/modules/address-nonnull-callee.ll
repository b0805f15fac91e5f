; expect: not proved
; @a may be null, so @get may return poison.
@a = extern_weak global i8
@b = global i8 0
declare void @act()
define nonnull ptr @get() {
  call void @act()
  ret ptr @a
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr @a
}

; target:
@a = extern_weak global i8
@b = global i8 0
declare void @act()
define nonnull ptr @get() {
  call void @act()
  ret ptr @a
}
define ptr @run() {
  %r = call ptr @get()
  ret ptr %r
}

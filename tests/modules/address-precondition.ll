; expect: not proved
; The caller passes false, for which @get returns @b.
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get(i1 %c) {
  call void @act()
  br i1 %c, label %yes, label %no
yes:
  ret ptr @a
no:
  ret ptr @b
}
define ptr @run() {
  %r = call ptr @get(i1 false)
  ret ptr %r
}

; target:
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get(i1 range(i1 1, 0) %c) {
  call void @act()
  ret ptr @a
}
define ptr @run() {
  %r = call ptr @get(i1 true)
  ret ptr @a
}

; expect: not proved
; One path returns @b.
@a = global i8 0
@b = global i8 0
declare void @act()
define ptr @get(i1 %c) {
  call void @act()
  br i1 %c, label %yes, label %no
yes:
  ret ptr @a
no:
  ret ptr @b
}
define ptr @run(i1 %c) {
  %r = call ptr @get(i1 %c)
  ret ptr %r
}

; target:
@a = global i8 0
@b = global i8 0
declare void @act()
define ptr @get(i1 %c) {
  call void @act()
  br i1 %c, label %yes, label %no
yes:
  ret ptr @a
no:
  ret ptr @b
}
define ptr @run(i1 %c) {
  %r = call ptr @get(i1 %c)
  ret ptr @a
}

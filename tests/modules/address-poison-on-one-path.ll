; expect: not proved
; The source's result is @a or frozen, and the target's may be poison.
@a = global i8 0
@b = global i8 0
declare void @act()
define ptr @get(i1 %c) {
  call void @act()
  br i1 %c, label %yes, label %no
yes:
  ret ptr @a
no:
  ret ptr poison
}
define ptr @run(i1 %c) {
  %r = call ptr @get(i1 %c)
  %f = freeze ptr %r
  ret ptr %f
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
  ret ptr poison
}
define ptr @run(i1 %c) {
  %r = call ptr @get(i1 %c)
  ret ptr %r
}

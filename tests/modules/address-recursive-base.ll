; expect: not proved
; The innermost call returns @b in the source.
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get(i8 %n) {
  call void @act()
  %z = icmp eq i8 %n, 0
  br i1 %z, label %done, label %more
more:
  %m = sub i8 %n, 1
  %r = call ptr @get(i8 %m)
  call void @act()
  ret ptr %r
done:
  ret ptr @b
}
define ptr @run(i8 %n) {
  %r = call ptr @get(i8 %n)
  ret ptr %r
}

; target:
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get(i8 %n) {
  call void @act()
  %z = icmp eq i8 %n, 0
  br i1 %z, label %done, label %more
more:
  %m = sub i8 %n, 1
  %r = call ptr @get(i8 %m)
  call void @act()
  ret ptr @a
done:
  ret ptr @a
}
define ptr @run(i8 %n) {
  %r = call ptr @get(i8 %n)
  ret ptr @a
}

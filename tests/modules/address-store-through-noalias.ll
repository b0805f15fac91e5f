; expect: not proved
; The second store overwrites the first.
@a = global i8 0
@b = global i8 0
declare void @act()
define internal ptr @get() {
  call void @act()
  ret ptr @a
}
define i8 @run() {
  %r = call ptr @get()
  store i8 1, ptr @a
  store i8 2, ptr %r
  %v = load i8, ptr @a
  ret i8 %v
}

; target:
@a = global i8 0
@b = global i8 0
declare void @act()
define internal noalias ptr @get() {
  call void @act()
  ret ptr @a
}
define i8 @run() {
  %r = call ptr @get()
  store i8 1, ptr @a
  store i8 2, ptr %r
  %v = load i8, ptr @a
  ret i8 1
}

; expect: not proved
; The returned function gives 1 in the source.
declare void @act()
define internal i8 @h() nounwind willreturn memory(none) {
  ret i8 1
}
define internal ptr @get() {
  call void @act()
  ret ptr @h
}
define i8 @run() {
  %r = call ptr @get()
  %v = call i8 %r()
  ret i8 %v
}

; target:
declare void @act()
define internal i8 @h() nounwind willreturn memory(none) {
  ret i8 2
}
define internal ptr @get() {
  call void @act()
  ret ptr @h
}
define i8 @run() {
  %r = call ptr @get()
  ret i8 2
}

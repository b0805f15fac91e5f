; expect: not proved
; The function whose address is returned may unwind.
declare void @act()
define internal void @h() {
  call void @act()
  ret void
}
define internal ptr @get() {
  call void @act()
  ret ptr @h
}
define void @run() {
  %r = call ptr @get()
  call void %r()
  ret void
}

; target:
declare void @act()
define internal void @h() nounwind {
  call void @act()
  ret void
}
define internal ptr @get() {
  call void @act()
  ret ptr @h
}
define void @run() {
  %r = call ptr @get()
  call void %r() nounwind
  ret void
}

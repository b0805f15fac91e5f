; expect: not proved
; The promoted function gains a promise that it breaks, which inlining it would hide.
@last = global i8 0
define internal void @keep(ptr %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr @last
  ret void
}
define void @run(ptr %p) {
  call void @keep(ptr %p)
  ret void
}

; target:
@last = global i8 0
define internal void @keep(i8 %v) memory(none) {
  store i8 %v, ptr @last
  ret void
}
define void @run(ptr %p) {
  %v = load i8, ptr %p
  call void @keep(i8 %v)
  ret void
}

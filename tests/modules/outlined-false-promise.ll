; expect: not proved
; The new function writes, and says that it does not.
define void @run(ptr noundef %p) {
  store i8 1, ptr %p
  ret void
}

; target:
define void @run(ptr noundef %p) {
  call void @part(ptr %p)
  ret void
}
define internal void @part(ptr %p) memory(read) {
  store i8 1, ptr %p
  ret void
}

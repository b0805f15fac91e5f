; expect: proved
; The store moves to a new function that keeps its promise.
define void @run(ptr noundef %p) {
  store i8 1, ptr %p
  ret void
}

; target:
define void @run(ptr noundef %p) {
  call void @part(ptr %p)
  ret void
}
define internal void @part(ptr %p) memory(argmem: write) {
  store i8 1, ptr %p
  ret void
}

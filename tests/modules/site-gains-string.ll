; expect: not proved
; A call of an internal function gains an attribute that nothing proves.
declare void @g()
define internal void @a(ptr %p) {
  call void @g()
  ret void
}
define void @f(ptr %p) {
  call void @a(ptr %p)
  ret void
}

; target:
declare void @g()
define internal void @a(ptr %p) {
  call void @g()
  ret void
}
define void @f(ptr %p) {
  call void @a(ptr %p) "amdgpu-no-heap-ptr"
  ret void
}

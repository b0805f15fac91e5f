; expect: not proved
; free frees.
declare void @free(ptr)
define void @f(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; target:
declare void @free(ptr nofree readonly) nofree
define void @f(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; expect: not proved
; getenv is no allocator.
declare noalias ptr @getenv(i64)
define void @f() {
  ret void
}

; target:
declare noalias ptr @getenv(i64) allockind("alloc,uninitialized") allocsize(0)
define void @f() {
  %p = call ptr @getenv(i64 4)
  ret void
}

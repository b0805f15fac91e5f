; expect: not proved
; The loader runs the resolver of a new indirect function.
define void @f() {
  ret void
}

; target:
declare void @g()
@i = internal ifunc void (), ptr @r
define internal ptr @r() {
  call void @g()
  ret ptr @g
}
define void @f() {
  ret void
}

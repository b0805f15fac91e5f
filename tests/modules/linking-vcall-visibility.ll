; expect: not proved
; Other modules may make calls through @v.
declare void @g()
@v = constant ptr @g
!7 = !{i64 2}
define void @f() {
  ret void
}

; target:
declare void @g()
@v = constant ptr @g, !vcall_visibility !7
!7 = !{i64 2}
define void @f() {
  ret void
}

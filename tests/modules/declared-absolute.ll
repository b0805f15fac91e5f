; expect: not proved
; @v may lie anywhere.
@v = external global i8
!7 = !{i64 0, i64 256}
define ptr @f() {
  ret ptr @v
}

; target:
@v = external global i8, !absolute_symbol !7
!7 = !{i64 0, i64 256}
define ptr @f() {
  ret ptr @v
}

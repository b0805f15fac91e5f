; expect: not proved
; The store becomes UB.
@v = external global i32
define void @f() {
  store i32 1, ptr @v
  ret void
}

; target:
@v = external constant i32
define void @f() {
  store i32 1, ptr @v
  ret void
}

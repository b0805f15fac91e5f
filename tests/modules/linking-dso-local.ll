; expect: not proved
; @v may lie in another library.
@v = external global i32
define i32 @f() {
  %v = load i32, ptr @v
  ret i32 %v
}

; target:
@v = external dso_local global i32
define i32 @f() {
  %v = load i32, ptr @v
  ret i32 %v
}

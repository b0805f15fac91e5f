; expect: not proved
; @v may lie in a shared library.
@v = external thread_local global i32
define i32 @f() {
  %v = load i32, ptr @v
  ret i32 %v
}

; target:
@v = external thread_local(localexec) global i32
define i32 @f() {
  %v = load i32, ptr @v
  ret i32 %v
}

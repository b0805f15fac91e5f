; expect: not proved
; A library is no longer linked.
define i32 @f() {
  ret i32 1
}
!llvm.linker.options = !{!7}
!7 = !{!"-lz"}

; target:
define i32 @f() {
  ret i32 1
}

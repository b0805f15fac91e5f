; expect: not proved
; The variables of the section no longer form an array.
@v = global i32 0, section "list", align 4
define void @f() {
  ret void
}

; target:
@v = global i32 0, section "list", align 64
define void @f() {
  ret void
}

; expect: not proved
; The DLL no longer provides @f.
define dllexport i32 @f() {
  ret i32 1
}

; target:
define i32 @f() {
  ret i32 1
}

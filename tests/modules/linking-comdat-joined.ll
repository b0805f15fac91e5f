; expect: not proved
; @f is lost if the linker takes another module's @k.
$k = comdat any
define linkonce_odr i32 @k() comdat {
  ret i32 2
}
define i32 @f() {
  ret i32 1
}

; target:
$k = comdat any
define linkonce_odr i32 @k() comdat {
  ret i32 2
}
define i32 @f() comdat($k) {
  ret i32 1
}

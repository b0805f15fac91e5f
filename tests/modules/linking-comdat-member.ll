; expect: not proved
; This copy of the comdat may replace one whose @t is needed.
$k = comdat any
@t = linkonce_odr global i32 1, comdat($k)
define weak_odr i32 @k() comdat {
  ret i32 2
}

; target:
$k = comdat any
define weak_odr i32 @k() comdat {
  ret i32 2
}

; expect: not proved
; Two copies of @f no longer link.
$f = comdat any
define weak_odr i32 @f() comdat {
  ret i32 1
}

; target:
$f = comdat nodeduplicate
define weak_odr i32 @f() comdat {
  ret i32 1
}

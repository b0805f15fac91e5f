; expect: not proved
; The outlined code may use instructions that the processor lacks.
define i32 @f(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

; target:
define internal i32 @h(i32 %x) "target-features"="+avx512f" {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @f(i32 %x) {
  %r = call i32 @h(i32 %x)
  ret i32 %r
}

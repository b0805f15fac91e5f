; expect: not proved
; An internal function may now use instructions that the machine lacks.
define internal i32 @a(i32 %p) {
  ret i32 %p
}
define i32 @f(i32 %p) {
  %r = call i32 @a(i32 %p)
  ret i32 %r
}

; target:
define internal i32 @a(i32 %p) "target-features"="+avx512f" {
  ret i32 %p
}
define i32 @f(i32 %p) {
  %r = call i32 @a(i32 %p)
  ret i32 %r
}

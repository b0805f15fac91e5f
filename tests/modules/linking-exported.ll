; expect: not proved
; An outside @v now takes the place of this one, or clashes with it.
@v = internal global i32 0
define i32 @f(i32 %x) {
  %v = load i32, ptr @v
  store i32 %x, ptr @v
  ret i32 %v
}

; target:
@v = global i32 0
define i32 @f(i32 %x) {
  %v = load i32, ptr @v
  store i32 %x, ptr @v
  ret i32 %v
}

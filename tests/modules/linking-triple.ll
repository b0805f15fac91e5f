; expect: not proved
; Arguments are passed in other registers.
target triple = "x86_64-unknown-linux-gnu"
define i32 @f(i32 %x) {
  ret i32 %x
}

; target:
target triple = "x86_64-pc-windows-msvc"
define i32 @f(i32 %x) {
  ret i32 %x
}

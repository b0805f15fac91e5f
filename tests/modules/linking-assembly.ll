; expect: not proved
; A symbol that only the assembly defines has another value.
module asm ".globl answer"
module asm "answer: .long 42"
define i32 @f() {
  ret i32 1
}

; target:
module asm ".globl answer"
module asm "answer: .long 43"
define i32 @f() {
  ret i32 1
}

; expect: not proved
; The loader no longer calls @g.
declare void @g()
@hook = internal constant ptr @g, section ".init_array"
@llvm.used = appending global [1 x ptr] [ptr @hook], section "llvm.metadata"
define i32 @f() {
  ret i32 1
}

; target:
define i32 @f() {
  ret i32 1
}

; expect: not proved
; The loader calls @g at another time.
declare void @g()
@hook = internal constant ptr @g, section ".init_array"
@llvm.used = appending global [1 x ptr] [ptr @hook], section "llvm.metadata"
define i32 @f() {
  ret i32 1
}

; target:
declare void @g()
@hook = internal constant ptr @g, section ".fini_array"
@llvm.used = appending global [1 x ptr] [ptr @hook], section "llvm.metadata"
define i32 @f() {
  ret i32 1
}

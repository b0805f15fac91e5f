; expect: not proved
; The linker may now discard @v.
@v = internal global i32 0, section "regs"
@llvm.used = appending global [1 x ptr] [ptr @v], section "llvm.metadata"
define void @f() {
  ret void
}

; target:
@v = internal global i32 0, section "regs"
@llvm.compiler.used = appending global [1 x ptr] [ptr @v], section "llvm.metadata"
define void @f() {
  ret void
}

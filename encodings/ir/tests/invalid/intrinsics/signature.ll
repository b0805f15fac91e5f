define void @f(i32 %x) {
  %r = call i8 @llvm.ctpop.i32(i32 %x) ; error: `llvm.ctpop` cannot have type `i8 (i32)`
  ret void
}

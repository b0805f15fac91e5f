define void @f(i32 %x, i1 %c) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 %c) ; error: this argument of `llvm.abs` must be a constant integer
  ret void
}

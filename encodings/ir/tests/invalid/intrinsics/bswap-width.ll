define void @f() {
  %r = call i8 @llvm.bswap.i8(i8 1) ; error: `llvm.bswap` needs an even number of bytes
  ret void
}

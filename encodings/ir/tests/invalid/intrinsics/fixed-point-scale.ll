define void @f(i32 %x) {
  %r = call i32 @llvm.smul.fix.i32(i32 %x, i32 %x, i32 32) ; error: `llvm.smul.fix` needs a scale below the width
  ret void
}

define void @f(ptr %p) {
  %r = call ptr @llvm.ptrmask(ptr %p, i32 -8) ; error: `llvm.ptrmask` needs a mask as wide as the pointer's index
  ret void
}

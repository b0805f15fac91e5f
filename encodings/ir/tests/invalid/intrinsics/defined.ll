define void @llvm.trap() { ; error: `@llvm.trap` is an intrinsic, so it cannot be defined
  ret void
}

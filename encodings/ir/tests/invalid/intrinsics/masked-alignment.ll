define void @f(ptr %p, <2 x i8> %v, <2 x i1> %m) {
  call void @llvm.masked.store(<2 x i8> %v, ptr %p, i32 3, <2 x i1> %m) ; error: `llvm.masked.store` needs an alignment that is a power of two
  ret void
}

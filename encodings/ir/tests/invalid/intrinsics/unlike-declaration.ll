declare void @llvm.trap()
define void @f(i32 %x) {
  call void @llvm.trap(i32 %x) ; error: `@llvm.trap` has type `void ()` but is called as `void (i32)`
  ret void
}

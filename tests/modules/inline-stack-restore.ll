; expect: not proved
; The callee frees the local.
define internal void @a(ptr %s) {
  call void @llvm.stackrestore.p0(ptr %s)
  ret void
}
define i32 @f() {
  %s = call ptr @llvm.stacksave.p0()
  %p = alloca i32, i64 2
  store i32 1, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; target:
define internal void @a(ptr %s) {
  call void @llvm.stackrestore.p0(ptr %s)
  ret void
}
define i32 @f() {
  %s = call ptr @llvm.stacksave.p0()
  %p = alloca i32, i64 2
  store i32 1, ptr %p
  call void @a(ptr %s)
  %v = load i32, ptr %p
  ret i32 %v
}

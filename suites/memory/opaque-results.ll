; What intrinsics say of the stack and of objects.

declare void @use(ptr)

; expect: incorrect
define void @src_stacksave_null() {
  %s = call ptr @llvm.stacksave.p0()
  call void @use(ptr %s)
  ret void
}
define void @tgt_stacksave_null() {
  %s = call ptr @llvm.stacksave.p0()
  call void @use(ptr null)
  ret void
}

; expect: unsupported
define void @src_stackrestore_null() {
  ret void
}
define void @tgt_stackrestore_null() {
  call void @llvm.stackrestore.p0(ptr null)
  ret void
}

; expect: incorrect
define i64 @src_size_of_null() {
  %s = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 true, i1 false)
  ret i64 %s
}
define i64 @tgt_size_of_null() {
  %s = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 true, i1 false)
  ret i64 0
}

; expect: incorrect
define void @src_separate_noalias(ptr noalias noundef %p, ptr noundef %q) {
  store i8 0, ptr %p
  store i8 0, ptr %q
  ret void
}
define void @tgt_separate_noalias(ptr noalias noundef %p, ptr noundef %q) {
  call void @llvm.assume(i1 true) ["separate_storage"(ptr %p, ptr %q)]
  store i8 0, ptr %p
  store i8 0, ptr %q
  ret void
}

; expect: proved
define i32 @src_stack_saved_in_slot_right(i64 %n) {
  %slot = alloca ptr
  %s = call ptr @llvm.stacksave.p0()
  store ptr %s, ptr %slot
  %a = alloca i32, i64 %n
  call void @use(ptr %a)
  %t = load ptr, ptr %slot
  call void @llvm.stackrestore.p0(ptr %t)
  ret i32 0
}
define i32 @tgt_stack_saved_in_slot_right(i64 %n) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i32, i64 %n
  call void @use(ptr %a)
  call void @llvm.stackrestore.p0(ptr %s)
  ret i32 0
}

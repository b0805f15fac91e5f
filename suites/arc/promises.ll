; What a target may not say of an object.

declare void @g()
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)

; expect: incorrect
define void @src_release_made_imprecise(ptr %x) {
  call void @g()
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_release_made_imprecise(ptr %x) {
  call void @g()
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; expect: unknown
define void @src_retain_of_non_object() {
  %a = alloca i8
  ret void
}
define void @tgt_retain_of_non_object() {
  %a = alloca i8
  %r = call ptr @llvm.objc.retain(ptr %a)
  call void @llvm.objc.release(ptr %a)
  ret void
}

!0 = !{}

; An autoreleased result may be taken back until other code runs.

declare ptr @llvm.objc.autoreleaseReturnValue(ptr)
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare void @use(ptr)

; expect: proved
define ptr @src_across_a_fence(ptr %x) {
  %given = call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  fence seq_cst
  %taken = call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
  call void @use(ptr %x)
  ret ptr %x
}
define ptr @tgt_across_a_fence(ptr %x) {
  fence seq_cst
  call void @use(ptr %x)
  ret ptr %x
}

; expect: incorrect
define ptr @src_across_a_call(ptr %x) {
  %given = call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  call void @use(ptr null)
  %taken = call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
  call void @use(ptr %x)
  ret ptr %x
}
define ptr @tgt_across_a_call(ptr %x) {
  call void @use(ptr null)
  call void @use(ptr %x)
  ret ptr %x
}

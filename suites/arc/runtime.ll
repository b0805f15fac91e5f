; storeStrong, and the calls of the runtime that stay ordinary events.

declare void @unknown()
declare ptr @objc_msgSend(ptr, ptr, ...)
declare ptr @llvm.objc.retain(ptr)
declare ptr @llvm.objc.loadWeak(ptr)
declare ptr @llvm.objc.retainBlock(ptr)
declare void @llvm.objc.release(ptr)
declare void @llvm.objc.storeStrong(ptr, ptr)
declare i32 @llvm.objc.sync.enter(ptr)

; expect: proved
define void @src_store_strong(ptr %p, ptr %x) {
  %old = load ptr, ptr %p
  call ptr @llvm.objc.retain(ptr %x)
  store ptr %x, ptr %p
  call void @llvm.objc.release(ptr %old)
  ret void
}
define void @tgt_store_strong(ptr %p, ptr %x) {
  call void @llvm.objc.storeStrong(ptr %p, ptr %x)
  ret void
}

; expect: incorrect
define void @src_store_strong_releases_first(ptr %p, ptr %x) {
  call void @llvm.objc.storeStrong(ptr %p, ptr %x)
  ret void
}
define void @tgt_store_strong_releases_first(ptr %p, ptr %x) {
  %old = load ptr, ptr %p, align 1
  call void @llvm.objc.release(ptr %old)
  call ptr @llvm.objc.retain(ptr %x)
  store ptr %x, ptr %p, align 1
  ret void
}

; expect: incorrect, leaks
define void @src_store_strong_keeps_old(ptr %p, ptr %x) {
  call void @llvm.objc.storeStrong(ptr %p, ptr %x)
  ret void
}
define void @tgt_store_strong_keeps_old(ptr %p, ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  store ptr %x, ptr %p, align 1
  ret void
}

; expect: proved
define ptr @src_weak_kept(ptr %p, ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.release(ptr %x)
  %y = call ptr @llvm.objc.loadWeak(ptr %p)
  ret ptr %y
}
define ptr @tgt_weak_kept(ptr %p, ptr %x) {
  %y = call ptr @llvm.objc.loadWeak(ptr %p)
  ret ptr %y
}

; expect: incorrect
define ptr @src_weak_elsewhere(ptr %p, ptr %q) {
  %y = call ptr @llvm.objc.loadWeak(ptr %p)
  ret ptr %y
}
define ptr @tgt_weak_elsewhere(ptr %p, ptr %q) {
  %y = call ptr @llvm.objc.loadWeak(ptr %q)
  ret ptr %y
}

; expect: unknown, known only as a call
define ptr @src_weak_merged(ptr %p) {
  %x = call ptr @llvm.objc.loadWeak(ptr %p)
  %y = call ptr @llvm.objc.loadWeak(ptr %p)
  ret ptr %y
}
define ptr @tgt_weak_merged(ptr %p) {
  %y = call ptr @llvm.objc.loadWeak(ptr %p)
  ret ptr %y
}

; A message send is called with the type of its method.
; expect: incorrect, after its last release
define void @src_message_send(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @objc_msgSend(ptr %x, ptr null)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_message_send(ptr %x) {
  call void @unknown()
  call void @objc_msgSend(ptr %x, ptr null)
  ret void
}

; expect: proved
define ptr @src_null_block() {
  %y = call ptr @llvm.objc.retainBlock(ptr null)
  ret ptr %y
}
define ptr @tgt_null_block() {
  ret ptr null
}

; expect: incorrect
define void @src_other_lock(ptr %x, ptr %y) {
  call i32 @llvm.objc.sync.enter(ptr %x)
  ret void
}
define void @tgt_other_lock(ptr %x, ptr %y) {
  call i32 @llvm.objc.sync.enter(ptr %y)
  ret void
}

!0 = !{}

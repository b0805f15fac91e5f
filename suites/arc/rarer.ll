; Pools that hold nothing, markers, and what is done to a dead object.

declare void @use(ptr)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
declare ptr @llvm.objc.autorelease(ptr)
declare ptr @llvm.objc.autoreleaseReturnValue(ptr)
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.autoreleasePoolPush()
declare void @llvm.objc.autoreleasePoolPop(ptr)
declare void @llvm.objc.clang.arc.noop.use(...)

; expect: proved
define void @src_pool_around_a_retain(ptr %x) {
  %pool = call ptr @llvm.objc.autoreleasePoolPush()
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.autoreleasePoolPop(ptr %pool)
  ret void
}
define void @tgt_pool_around_a_retain(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  ret void
}

; expect: unknown, known only as a call
define void @src_pool_around_an_autorelease(ptr %x) {
  %pool = call ptr @llvm.objc.autoreleasePoolPush()
  call ptr @llvm.objc.autorelease(ptr %x)
  call void @llvm.objc.autoreleasePoolPop(ptr %pool)
  ret void
}
define void @tgt_pool_around_an_autorelease(ptr %x) {
  call ptr @llvm.objc.autorelease(ptr %x)
  ret void
}

; expect: proved
define void @src_marker_dropped(ptr %x) {
  call void (...) @llvm.objc.clang.arc.noop.use(ptr %x)
  ret void
}
define void @tgt_marker_dropped(ptr %x) {
  ret void
}

; expect: incorrect, retains an object after its last release
define void @src_retained_too_late(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_retained_too_late(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  ret void
}

; expect: incorrect, releases an object after its last release
define void @src_released_too_often(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.release(ptr %x)
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_released_too_often(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  call void @llvm.objc.release(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  ret void
}

; A reference that was taken back is not in the pool.
; expect: incorrect
define void @src_taken_back_then_released(ptr %x) {
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_taken_back_then_released(ptr %x) {
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
  call void @llvm.objc.release(ptr %x)
  call void @use(ptr %x)
  ret void
}

; A plain retain leaves it there.
; expect: proved
define void @src_offered_then_retained(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_offered_then_retained(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.release(ptr %x)
  call void @use(ptr %x)
  ret void
}

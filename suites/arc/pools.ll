; Autoreleases, pools, and the hand-off of a returned object.

declare void @unknown()
declare void @use(ptr)
declare ptr @make()
declare ptr @llvm.objc.retain(ptr)
declare ptr @llvm.objc.autorelease(ptr)
declare ptr @llvm.objc.autoreleaseReturnValue(ptr)
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr)
declare void @llvm.objc.release(ptr)
declare ptr @llvm.objc.autoreleasePoolPush()
declare void @llvm.objc.autoreleasePoolPop(ptr)

; expect: proved
define ptr @src_hand_off(ptr %x) {
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
  ret ptr %x
}
define ptr @tgt_hand_off(ptr %x) {
  ret ptr %x
}

; expect: proved
define void @src_hand_off_to_claim(ptr %x) {
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  call ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr %x)
  ret void
}
define void @tgt_hand_off_to_claim(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  ret void
}

; expect: proved, autorelease pool
define ptr @src_passed_on() {
  %x = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  ret ptr %x
}
define ptr @tgt_passed_on() {
  %x = call ptr @make()
  ret ptr %x
}

; expect: proved
define ptr @src_attached_call_spelled_out() {
  %x = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  ret ptr %x
}
define ptr @tgt_attached_call_spelled_out() {
  %x = call ptr @make()
  call void asm sideeffect "mov fp, fp", ""()
  call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %x)
  ret ptr %x
}

; expect: incorrect
define ptr @src_attached_call_weakened() {
  %x = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  ret ptr %x
}
define ptr @tgt_attached_call_weakened() {
  %x = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue) ]
  ret ptr %x
}

; expect: proved
define void @src_unused(ptr %x) {
  call ptr @llvm.objc.autorelease(ptr %x)
  ret void
}
define void @tgt_unused(ptr %x) {
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; expect: proved
define void @src_unused_beside_another(ptr %x, ptr %y) {
  call void @use(ptr %y)
  call ptr @llvm.objc.autorelease(ptr %x)
  ret void
}
define void @tgt_unused_beside_another(ptr %x, ptr %y) {
  call void @use(ptr %y)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; expect: incorrect, after its last release
define ptr @src_returned_dead(ptr %x) {
  call ptr @llvm.objc.autoreleaseReturnValue(ptr %x)
  ret ptr %x
}
define ptr @tgt_returned_dead(ptr %x) {
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret ptr %x
}

; expect: incorrect, pool is popped
define void @src_out_parameter(ptr %x, ptr %out) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.autorelease(ptr %x)
  store ptr %x, ptr %out
  ret void
}
define void @tgt_out_parameter(ptr %x, ptr %out) {
  store ptr %x, ptr %out
  ret void
}

; expect: incorrect, leaves in the autorelease pool
define void @src_deferred(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_deferred(ptr %x) {
  call ptr @llvm.objc.autorelease(ptr %x)
  ret void
}

; expect: proved
define void @src_empty_pool() {
  %pool = call ptr @llvm.objc.autoreleasePoolPush()
  call void @llvm.objc.autoreleasePoolPop(ptr %pool)
  ret void
}
define void @tgt_empty_pool() {
  ret void
}

; expect: incorrect, after its last release
define void @src_used_after_pop(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  %pool = call ptr @llvm.objc.autoreleasePoolPush()
  call void @unknown()
  call void @llvm.objc.autoreleasePoolPop(ptr %pool)
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_used_after_pop(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  %pool = call ptr @llvm.objc.autoreleasePoolPush()
  call ptr @llvm.objc.autorelease(ptr %x)
  call void @unknown()
  call void @llvm.objc.autoreleasePoolPop(ptr %pool)
  call void @use(ptr %x)
  ret void
}

; expect: proved
define void @src_outer_pool(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.autorelease(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  %pool = call ptr @llvm.objc.autoreleasePoolPush()
  call void @unknown()
  call void @llvm.objc.autoreleasePoolPop(ptr %pool)
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_outer_pool(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.autorelease(ptr %x)
  %pool = call ptr @llvm.objc.autoreleasePoolPush()
  call void @unknown()
  call void @llvm.objc.autoreleasePoolPop(ptr %pool)
  call void @use(ptr %x)
  ret void
}

!llvm.module.flags = !{!1}
!1 = !{i32 1, !"clang.arc.retainAutoreleasedReturnValueMarker", !"mov fp, fp"}
!0 = !{}

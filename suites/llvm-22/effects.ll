; Volatile accesses and reference counts.
; Each target is what opt 22.1.8 makes of its source.
; flags: --llvm-version=22

declare void @g(ptr)
declare ptr @llvm.objc.autorelease(ptr)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)

; opt -passes=dse
; expect: incorrect, volatile store
define void @src_merged_volatile(ptr %p) {
  store i16 0, ptr %p
  store volatile i8 1, ptr %p
  ret void
}
define void @tgt_merged_volatile(ptr %p) {
  store i16 1, ptr %p, align 2
  ret void
}

; opt -passes=instcombine
; expect: incorrect, passes poison
define void @src_volatile_nonnull(ptr %p) {
  store volatile i8 0, ptr %p
  call void @g(ptr %p)
  ret void
}
define void @tgt_volatile_nonnull(ptr %p) {
  store volatile i8 0, ptr %p, align 1
  call void @g(ptr nonnull %p)
  ret void
}

; opt -passes=objc-arc
; expect: incorrect, after its last release
define void @src_early_release(ptr %p) {
  %a = call ptr @llvm.objc.autorelease(ptr %p)
  %b = call ptr @llvm.objc.retain(ptr %p)
  ret void
}
define void @tgt_early_release(ptr %p) {
  call void @llvm.objc.release(ptr %p), !clang.imprecise_release !0
  %b = tail call ptr @llvm.objc.retain(ptr %p)
  ret void
}

; opt -passes=objc-arc
; expect: incorrect, after its last release
define void @src_both_pairs(ptr noundef %p, i1 noundef %c) {
entry:
  %outer = call ptr @llvm.objc.retain(ptr %p)
  %inner = call ptr @llvm.objc.retain(ptr %p)
  br label %loop
loop:
  call void @g(ptr %p)
  br label %latch
latch:
  br i1 %c, label %exit, label %loop
exit:
  call void @llvm.objc.release(ptr %p)
  call void @llvm.objc.release(ptr %p), !clang.imprecise_release !0
  ret void
}
define void @tgt_both_pairs(ptr noundef %p, i1 noundef %c) {
entry:
  br label %loop
loop:
  call void @g(ptr %p)
  br label %latch
latch:
  br i1 %c, label %exit, label %loop
exit:
  ret void
}

!0 = !{}

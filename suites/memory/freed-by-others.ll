; Who may free an object, and who needs it alive.

declare void @g()
declare void @use(ptr)
declare ptr @make()
declare void @wo(ptr writeonly captures(none)) memory(argmem: write) nounwind willreturn
declare void @free(ptr)
@H = global i32 0
declare void @fill(ptr sret(i32) writeonly) memory(argmem: write)

; expect: unknown
define i32 @src_nofree_later_callee() nofree nosync {
  %p = call ptr @make()
  %v = load i32, ptr %p
  call void @use(ptr %p)
  ret i32 %v
}
define i32 @tgt_nofree_later_callee() nofree nosync {
  %p = call ptr @make()
  %v = load i32, ptr %p
  call void @use(ptr %p)
  %w = load i32, ptr %p
  ret i32 %v
}

; expect: incorrect
define i32 @src_nofree_frees_callees() nofree {
  %p = call nonnull ptr @make()
  call void @free(ptr %p)
  ret i32 1
}
define i32 @tgt_nofree_frees_callees() nofree {
  %p = call nonnull ptr @make()
  call void @free(ptr %p)
  ret i32 2
}

; expect: proved
define i32 @src_nofree_argument_right(ptr %p) nofree nosync {
  %v = load i32, ptr %p
  call void @g()
  call void @g()
  ret i32 %v
}
define i32 @tgt_nofree_argument_right(ptr %p) nofree nosync {
  %v = load i32, ptr %p
  call void @g()
  call void @g()
  %w = load i32, ptr %p
  ret i32 %v
}

; expect: proved
define i32 @src_nofree_release_right(ptr %p) nofree {
  %v = load i32, ptr %p
  call void @g()
  fence release
  ret i32 %v
}
define i32 @tgt_nofree_release_right(ptr %p) nofree {
  %v = load i32, ptr %p
  call void @g()
  fence release
  %w = load i32, ptr %p
  ret i32 %v
}

; expect: incorrect
define i32 @src_load_after_release_freed(ptr %p) {
  %v = load i32, ptr %p
  %s = atomicrmw sub ptr @H, i32 1 acq_rel
  ret i32 %v
}
define i32 @tgt_load_after_release_freed(ptr %p) {
  %v = load i32, ptr %p
  %s = atomicrmw sub ptr @H, i32 1 acq_rel
  %w = load i32, ptr %p
  ret i32 %v
}

; expect: incorrect
define void @src_written_after_end() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @wo(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}
define void @tgt_written_after_end() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @wo(ptr %a)
  ret void
}

; expect: incorrect
define void @src_written_after_free(ptr %p) {
  call void @wo(ptr %p)
  call void @free(ptr %p)
  ret void
}
define void @tgt_written_after_free(ptr %p) {
  call void @free(ptr %p)
  call void @wo(ptr %p)
  ret void
}

; expect: incorrect
define i32 @src_sret_after_end() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @fill(ptr sret(i32) %a)
  ret i32 0
}
define i32 @tgt_sret_after_end() {
  %a = alloca i32
  call void @fill(ptr sret(i32) %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  ret i32 0
}

; expect: incorrect
define i32 @src_merged_fence_frees(ptr %p) {
  %v = load i32, ptr %p
  fence acquire
  fence release
  fence acquire
  ret i32 %v
}
define i32 @tgt_merged_fence_frees(ptr %p) {
  %v = load i32, ptr %p
  fence acquire
  fence release
  %w = load i32, ptr %p
  ret i32 %v
}

; expect: incorrect
define void @src_volatile_after_end() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 1, ptr %a
  ret void
}
define void @tgt_volatile_after_end() {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  store volatile i32 1, ptr %a
  ret void
}

; expect: incorrect
define void @src_volatile_smaller_slot() {
  %a = alloca i32, align 4
  store volatile i32 1, ptr %a
  ret void
}
define void @tgt_volatile_smaller_slot() {
  %a = alloca i8, align 4
  store volatile i32 1, ptr %a
  ret void
}

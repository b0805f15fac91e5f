; Plain accesses may move into a critical section, and not out of it.

@g = global i8 0
@flag = global i8 0
declare void @unknown()
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; A load may sink below an acquire.
; expect: proved
define i8 @src_load_below_acquire() {
  %v = load i8, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  ret i8 %v
}
define i8 @tgt_load_below_acquire() {
  %f = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @g
  ret i8 %v
}

; So may a store.
; expect: proved
define void @src_store_below_acquire() {
  store i8 1, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  ret void
}
define void @tgt_store_below_acquire() {
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 1, ptr @g
  ret void
}

; A seq_cst load releases nothing.
; expect: proved
define void @src_store_below_seq_cst_load() {
  store i8 1, ptr @g
  %f = load atomic i8, ptr @flag seq_cst, align 1
  ret void
}
define void @tgt_store_below_seq_cst_load() {
  %f = load atomic i8, ptr @flag seq_cst, align 1
  store i8 1, ptr @g
  ret void
}

; A write of any length may sink.
; expect: proved
define void @src_fill_below_acquire(i64 %n) {
  call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 %n, i1 false)
  fence acquire
  ret void
}
define void @tgt_fill_below_acquire(i64 %n) {
  fence acquire
  call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 %n, i1 false)
  ret void
}

; A load may rise above a release.
; expect: proved
define i8 @src_load_above_release() {
  store atomic i8 1, ptr @flag release, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_load_above_release() {
  %v = load i8, ptr @g
  store atomic i8 1, ptr @flag release, align 1
  ret i8 %v
}

; So may a store.
; expect: proved
define void @src_store_above_release() {
  store atomic i8 1, ptr @flag release, align 1
  store i8 1, ptr @g
  ret void
}
define void @tgt_store_above_release() {
  store i8 1, ptr @g
  store atomic i8 1, ptr @flag release, align 1
  ret void
}

; No thread can read the first store without a race.
; expect: proved
define void @src_overwritten_after_acquire() {
  store i8 1, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 2, ptr @g
  ret void
}
define void @tgt_overwritten_after_acquire() {
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 2, ptr @g
  ret void
}

; No thread can write between the two without a race.
; expect: proved
define i8 @src_forwarded_over_release() {
  store i8 1, ptr @g
  store atomic i8 1, ptr @flag release, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_forwarded_over_release() {
  store i8 1, ptr @g
  store atomic i8 1, ptr @flag release, align 1
  ret i8 1
}

; Nor here.
; expect: proved
define i8 @src_forwarded_over_acquire() {
  store i8 1, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_forwarded_over_acquire() {
  store i8 1, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  ret i8 1
}

; Between a release and an acquire one can.
; expect: incorrect
define i8 @src_forwarded_over_both() {
  store i8 1, ptr @g
  store atomic i8 1, ptr @flag release, align 1
  %f = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_forwarded_over_both() {
  store i8 1, ptr @g
  store atomic i8 1, ptr @flag release, align 1
  %f = load atomic i8, ptr @flag acquire, align 1
  ret i8 1
}

; And it can read there.
; expect: incorrect
define void @src_overwritten_after_both() {
  store i8 1, ptr @g
  store atomic i8 1, ptr @flag release, align 1
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 2, ptr @g
  ret void
}
define void @tgt_overwritten_after_both() {
  store atomic i8 1, ptr @flag release, align 1
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 2, ptr @g
  ret void
}

; A call may release.
; expect: incorrect
define i8 @src_forwarded_over_call() {
  store i8 1, ptr @g
  call void @unknown()
  %f = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_forwarded_over_call() {
  store i8 1, ptr @g
  call void @unknown()
  %f = load atomic i8, ptr @flag acquire, align 1
  ret i8 1
}

; An unused load may race, and says nothing of a later one.
; expect: incorrect
define i8 @src_load_reused_after_acquire() {
  %u = load i8, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_load_reused_after_acquire() {
  %v = load i8, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  ret i8 %v
}

; A store may not leave the section at its start.
; expect: incorrect
define void @src_store_above_acquire() {
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 1, ptr @g
  ret void
}
define void @tgt_store_above_acquire() {
  store i8 1, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  ret void
}

; Nor be made there too.
; expect: incorrect
define void @src_store_copied_above_acquire() {
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 1, ptr @g
  ret void
}
define void @tgt_store_copied_above_acquire() {
  store i8 1, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 1, ptr @g
  ret void
}

; An update that also releases lets nothing pass.
; expect: incorrect
define i8 @src_load_below_acq_rel() {
  %v = load i8, ptr @g
  %f = atomicrmw xchg ptr @flag, i8 1 acq_rel
  ret i8 %v
}
define i8 @tgt_load_below_acq_rel() {
  %f = atomicrmw xchg ptr @flag, i8 1 acq_rel
  %v = load i8, ptr @g
  ret i8 %v
}

; A load may not cross a whole section.
; expect: incorrect
define i8 @src_load_below_section() {
  %v = load i8, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  store atomic i8 1, ptr @flag release, align 1
  ret i8 %v
}
define i8 @tgt_load_below_section() {
  %f = load atomic i8, ptr @flag acquire, align 1
  store atomic i8 1, ptr @flag release, align 1
  %v = load i8, ptr @g
  ret i8 %v
}

; The release on one path is enough.
; expect: incorrect
define i8 @src_released_on_one_path(i1 noundef %c) {
  %v = load i8, ptr @g
  br i1 %c, label %a, label %b
a:
  store atomic i8 1, ptr @flag release, align 1
  br label %b
b:
  %f = load atomic i8, ptr @flag acquire, align 1
  ret i8 %v
}
define i8 @tgt_released_on_one_path(i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  store atomic i8 1, ptr @flag release, align 1
  br label %b
b:
  %f = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @g
  ret i8 %v
}

; A store that sinks keeps its value.
; expect: incorrect
define void @src_other_value_sunk() {
  store i8 1, ptr @g
  %f = load atomic i8, ptr @flag acquire, align 1
  ret void
}
define void @tgt_other_value_sunk() {
  %f = load atomic i8, ptr @flag acquire, align 1
  store i8 2, ptr @g
  ret void
}

; Another thread may overwrite an atomic store.
; expect: incorrect
define i8 @src_atomic_store_is_no_race() {
  store atomic i8 1, ptr @g monotonic, align 1
  %f = load atomic i8, ptr @flag acquire, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_atomic_store_is_no_race() {
  store atomic i8 1, ptr @g monotonic, align 1
  %f = load atomic i8, ptr @flag acquire, align 1
  ret i8 1
}

; A repeated fence adds nothing.
; expect: proved
define void @src_fence_repeated() {
  fence seq_cst
  fence seq_cst
  ret void
}
define void @tgt_fence_repeated() {
  fence seq_cst
  ret void
}

; Nor does a weaker one beside it, on either side.
; expect: proved
define void @src_fence_covered() {
  fence acquire
  fence seq_cst
  fence syncscope("singlethread") release
  ret void
}
define void @tgt_fence_covered() {
  fence seq_cst
  ret void
}

; An acquire and a release make one fence.
; expect: proved
define void @src_fences_joined() {
  fence acquire
  fence release
  ret void
}
define void @tgt_fences_joined() {
  fence acq_rel
  ret void
}

; The stronger must stay.
; expect: incorrect
define void @src_stronger_fence_dropped() {
  fence seq_cst
  fence acquire
  ret void
}
define void @tgt_stronger_fence_dropped() {
  fence acquire
  ret void
}

; So must the wider.
; expect: incorrect
define void @src_wider_fence_dropped() {
  fence seq_cst
  fence syncscope("singlethread") seq_cst
  ret void
}
define void @tgt_wider_fence_dropped() {
  fence syncscope("singlethread") seq_cst
  ret void
}

; Fences with a store between them do not merge.
; expect: unknown, one by one
define void @src_fences_around_store() {
  fence release
  store i8 1, ptr @g
  fence release
  ret void
}
define void @tgt_fences_around_store() {
  fence release
  store i8 1, ptr @g
  ret void
}

; A fence may order more threads.
; expect: proved
define void @src_scope_widened() {
  fence syncscope("singlethread") seq_cst
  ret void
}
define void @tgt_scope_widened() {
  fence seq_cst
  ret void
}

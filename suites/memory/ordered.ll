; Volatile and atomic accesses, and fences.

@g = global i32 0
@h = global i32 0

; Each volatile load happens.
; expect: incorrect
define i8 @src_volatile_merged(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %b
}
define i8 @tgt_volatile_merged(ptr %p) {
  %b = load volatile i8, ptr %p
  ret i8 %b
}

; Plain loads may merge.
; expect: proved
define i8 @src_plain_merged(ptr %p) {
  %a = load  i8, ptr %p
  %b = load  i8, ptr %p
  ret i8 %b
}
define i8 @tgt_plain_merged(ptr %p) {
  %b = load  i8, ptr %p
  ret i8 %b
}

; Volatile stores keep their order.
; expect: incorrect
define void @src_volatile_swapped() {
  store volatile i8 1, ptr @g
  store volatile i8 2, ptr @h
  ret void
}
define void @tgt_volatile_swapped() {
  store volatile i8 2, ptr @h
  store volatile i8 1, ptr @g
  ret void
}

; A plain store may cross one.
; expect: proved
define void @src_plain_crosses_volatile() {
  store i8 1, ptr @g
  store volatile i8 2, ptr @h
  ret void
}
define void @tgt_plain_crosses_volatile() {
  store volatile i8 2, ptr @h
  store i8 1, ptr @g
  ret void
}

; It may not sink below a release.
; expect: incorrect
define void @src_store_below_release() {
  store i8 1, ptr @g
  store atomic i8 2, ptr @h release, align 1
  ret void
}
define void @tgt_store_below_release() {
  store atomic i8 2, ptr @h release, align 1
  store i8 1, ptr @g
  ret void
}

; Nor below a fence.
; expect: incorrect
define void @src_store_below_fence() {
  store i8 1, ptr @g
  fence release
  ret void
}
define void @tgt_store_below_fence() {
  fence release
  store i8 1, ptr @g
  ret void
}

; A load may not rise above an acquire.
; expect: incorrect
define i8 @src_load_above_acquire() {
  %f = load atomic i8, ptr @h acquire, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_load_above_acquire() {
  %v = load i8, ptr @g
  %f = load atomic i8, ptr @h acquire, align 1
  ret i8 %v
}

; A monotonic load orders nothing else.
; expect: proved
define i8 @src_load_above_monotonic() {
  %f = load atomic i8, ptr @h monotonic, align 1
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_load_above_monotonic() {
  %v = load i8, ptr @g
  %f = load atomic i8, ptr @h monotonic, align 1
  ret i8 %v
}

; A plain load may race. The pair is wrong, and lies beyond what the checker can refute.
; expect: unknown
define i8 @src_unordered_to_plain(ptr %p) {
  %v = load atomic i8, ptr %p unordered, align 1
  ret i8 %v
}
define i8 @tgt_unordered_to_plain(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; A fence may not order fewer threads.
; expect: incorrect
define void @src_scope_narrowed() {
  fence seq_cst
  ret void
}
define void @tgt_scope_narrowed() {
  fence syncscope("singlethread") seq_cst
  ret void
}

; A weak exchange may fail for no reason.
; expect: incorrect
define i1 @src_exchange_weakened(ptr %p) {
  %r = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}
define i1 @tgt_exchange_weakened(ptr %p) {
  %r = cmpxchg weak ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}

; The ordering on failure counts too.
; expect: incorrect
define i1 @src_failure_weakened(ptr %p) {
  %r = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}
define i1 @tgt_failure_weakened(ptr %p) {
  %r = cmpxchg  ptr %p, i8 0, i8 1 seq_cst monotonic
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}

; An update is one step. The pair is wrong, and lies beyond what the checker can refute.
; expect: unknown
define void @src_update_split(ptr %p) {
  %r = atomicrmw add ptr %p, i8 1 monotonic
  ret void
}
define void @tgt_update_split(ptr %p) {
  %v = load atomic i8, ptr %p monotonic, align 1
  %w = add i8 %v, 1
  store atomic i8 %w, ptr %p monotonic, align 1
  ret void
}

; A function with a fence is not nosync.
; expect: incorrect
define void @src_nosync_invented() {
  fence seq_cst
  ret void
}
define void @tgt_nosync_invented() nosync {
  fence seq_cst
  ret void
}

; LLVM takes ordinary memory to hold what a volatile load found there.
; expect: unknown, may find what memory holds
define i8 @src_volatile_forwarded(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_volatile_forwarded(ptr %p) {
  %a = load volatile i8, ptr %p
  ret i8 %a
}

; expect: unknown, may find what memory holds
define i8 @src_atomic_forwarded(ptr %p) {
  %a = load atomic i8, ptr %p monotonic, align 1
  %b = load i8, ptr %p
  ret i8 %b
}
define i8 @tgt_atomic_forwarded(ptr %p) {
  %a = load atomic i8, ptr %p monotonic, align 1
  ret i8 %a
}

; expect: unknown, may find what memory holds
define void @src_volatile_stored_back(ptr noalias %p) {
  %a = load volatile i8, ptr %p
  store i8 %a, ptr %p
  ret void
}
define void @tgt_volatile_stored_back(ptr noalias %p) {
  %a = load volatile i8, ptr %p
  ret void
}

; That says nothing of other bytes.
; expect: incorrect
define i8 @src_volatile_forwarded_elsewhere(ptr %p, ptr %q) {
  %a = load volatile i8, ptr %p
  %b = load i8, ptr %q
  ret i8 %b
}
define i8 @tgt_volatile_forwarded_elsewhere(ptr %p, ptr %q) {
  %a = load volatile i8, ptr %p
  ret i8 %a
}

; A copy of no bytes does nothing, even if it is volatile.
; expect: proved
define void @src_volatile_empty(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 true)
  ret void
}
define void @tgt_volatile_empty(ptr %p, ptr %q) {
  ret void
}

; A copy of atomic elements must take whole ones.
; expect: incorrect, no multiple of the element size
define void @src_half_an_element(ptr %p) {
  call void @llvm.memset.p0.i64(ptr align 2 %p, i8 0, i64 3, i1 false)
  ret void
}
define void @tgt_half_an_element(ptr %p) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 2 %p, i8 0, i64 3, i32 2)
  ret void
}

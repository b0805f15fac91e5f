; Volatile and atomic accesses go to the same memory as others.

declare ptr @_Znwm(i64)
declare ptr @malloc(i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; An update reads what was stored.
; expect: incorrect
define i8 @src_before_update(ptr noundef %p) {
  store i8 7, ptr %p
  %v = atomicrmw add ptr %p, i8 1 monotonic
  ret i8 %v
}
define i8 @tgt_before_update(ptr noundef %p) {
  store i8 8, ptr %p
  %v = atomicrmw add ptr %p, i8 1 monotonic
  ret i8 %v
}

; So does an exchange.
; expect: incorrect
define i1 @src_before_exchange(ptr noundef %p) {
  store i8 0, ptr %p
  %r = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}
define i1 @tgt_before_exchange(ptr noundef %p) {
  store i8 8, ptr %p
  %r = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}

; A store is not dead if a volatile load follows.
; expect: incorrect
define i8 @src_dead_before_volatile(ptr noundef %p) {
  store i8 7, ptr %p
  %v = load volatile i8, ptr %p
  store i8 2, ptr %p
  ret i8 %v
}
define i8 @tgt_dead_before_volatile(ptr noundef %p) {
  %v = load volatile i8, ptr %p
  store i8 2, ptr %p
  ret i8 %v
}

; It is if that loads another byte.
; expect: proved
define i8 @src_dead_beside_volatile(ptr noundef %p) {
  store i8 7, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  %v = load volatile i8, ptr %q
  store i8 2, ptr %p
  ret i8 %v
}
define i8 @tgt_dead_beside_volatile(ptr noundef %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %v = load volatile i8, ptr %q
  store i8 2, ptr %p
  ret i8 %v
}

; A volatile copy reads its bytes too.
; expect: incorrect
define void @src_before_volatile_copy(ptr noalias %p, ptr noalias %q) {
  store i8 1, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 true)
  store i8 0, ptr %p
  store i8 0, ptr %q
  ret void
}
define void @tgt_before_volatile_copy(ptr noalias %p, ptr noalias %q) {
  store i8 2, ptr %q
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 1, i1 true)
  store i8 0, ptr %p
  store i8 0, ptr %q
  ret void
}

; A private local is no exception.
; expect: incorrect
define i8 @src_volatile_local() {
  %a = alloca i8
  store i8 1, ptr %a
  %v = load volatile i8, ptr %a
  ret i8 %v
}
define i8 @tgt_volatile_local() {
  %a = alloca i8
  store i8 2, ptr %a
  %v = load volatile i8, ptr %a
  ret i8 %v
}

; A volatile store to one happens.
; expect: incorrect
define void @src_volatile_local_dropped() {
  %a = alloca i8
  store volatile i8 1, ptr %a
  ret void
}
define void @tgt_volatile_local_dropped() {
  %a = alloca i8
  ret void
}

; A volatile load may give back a pointer to a local.
; expect: incorrect
define i8 @src_volatile_pointer() {
  %a = alloca i8
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %q = load volatile ptr, ptr %s
  store i8 2, ptr %q
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_volatile_pointer() {
  %a = alloca i8
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %q = load volatile ptr, ptr %s
  store i8 2, ptr %q
  %v = load i8, ptr %a
  ret i8 1
}

; No other thread reaches a local that is only loaded and stored.
; expect: proved
define i8 @src_atomic_local_promoted(i8 %x) {
  %a = alloca i8
  store atomic i8 %x, ptr %a seq_cst, align 1
  %v = load atomic i8, ptr %a seq_cst, align 1
  ret i8 %v
}
define i8 @tgt_atomic_local_promoted(i8 %x) {
  ret i8 %x
}

; An update of a local finds what was stored.
; expect: incorrect
define i8 @src_updated_local() {
  %a = alloca i8
  store i8 1, ptr %a
  %v = atomicrmw add ptr %a, i8 1 seq_cst
  ret i8 %v
}
define i8 @tgt_updated_local() {
  %a = alloca i8
  store i8 2, ptr %a
  %v = atomicrmw add ptr %a, i8 1 seq_cst
  ret i8 %v
}

; A weak exchange may always succeed.
; expect: proved
define i1 @src_exchange_strengthened(ptr %p) {
  %r = cmpxchg weak ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}
define i1 @tgt_exchange_strengthened(ptr %p) {
  %r = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}

; A strong one succeeds if it finds what it expects.
; expect: proved
define i1 @src_exchange_flag(ptr %p) {
  %r = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}
define i1 @tgt_exchange_flag(ptr %p) {
  %r = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %o = extractvalue { i8, i1 } %r, 0
  %v = icmp eq i8 %o, 0
  ret i1 %v
}

; A weak one need not.
; expect: incorrect
define i1 @src_weak_exchange_flag(ptr %p) {
  %r = cmpxchg weak ptr %p, i8 0, i8 1 seq_cst seq_cst
  %o = extractvalue { i8, i1 } %r, 0
  %v = icmp eq i8 %o, 0
  ret i1 %v
}
define i1 @tgt_weak_exchange_flag(ptr %p) {
  %r = cmpxchg weak ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %r, 1
  ret i1 %v
}

; An object can be read as soon as a release publishes it.
; expect: incorrect
define void @src_published_early(ptr noundef %p) {
  %m = call ptr @_Znwm(i64 1)
  store i8 42, ptr %m
  store atomic ptr %m, ptr %p release, align 8
  ret void
}
define void @tgt_published_early(ptr noundef %p) {
  %m = call ptr @_Znwm(i64 1)
  store atomic ptr %m, ptr %p release, align 8
  store i8 42, ptr %m
  ret void
}

; An update publishes too.
; expect: incorrect
define void @src_published_by_exchange(ptr noundef %p) {
  %m = call ptr @_Znwm(i64 1)
  store i8 42, ptr %m
  %o = atomicrmw xchg ptr %p, ptr %m release
  ret void
}
define void @tgt_published_by_exchange(ptr noundef %p) {
  %m = call ptr @_Znwm(i64 1)
  %o = atomicrmw xchg ptr %p, ptr %m release
  store i8 42, ptr %m
  ret void
}

; A fence orders the writes to an object that is published after it.
; expect: incorrect
define void @src_initialised_after_fence(ptr noundef %p) {
  %m = call ptr @_Znwm(i64 1)
  store i8 42, ptr %m
  fence release
  store atomic ptr %m, ptr %p monotonic, align 8
  ret void
}
define void @tgt_initialised_after_fence(ptr noundef %p) {
  %m = call ptr @_Znwm(i64 1)
  fence release
  store i8 42, ptr %m
  store atomic ptr %m, ptr %p monotonic, align 8
  ret void
}

; Even if the target has not made it yet.
; expect: incorrect
define void @src_allocated_after_fence(ptr noundef %p) {
  %m = call ptr @malloc(i64 1)
  store i8 42, ptr %m
  fence release
  store atomic ptr %m, ptr %p monotonic, align 8
  ret void
}
define void @tgt_allocated_after_fence(ptr noundef %p) {
  fence release
  %m = call ptr @malloc(i64 1)
  store i8 42, ptr %m
  store atomic ptr %m, ptr %p monotonic, align 8
  ret void
}

; No one sees a byte that is overwritten first.
; expect: proved
define void @src_overwritten_before_published(ptr noundef %p) {
  %m = call ptr @_Znwm(i64 1)
  store i8 1, ptr %m
  fence seq_cst
  store i8 42, ptr %m
  store atomic ptr %m, ptr %p monotonic, align 8
  ret void
}
define void @tgt_overwritten_before_published(ptr noundef %p) {
  %m = call ptr @_Znwm(i64 1)
  fence seq_cst
  store i8 42, ptr %m
  store atomic ptr %m, ptr %p monotonic, align 8
  ret void
}

; A local that stays private is not ordered.
; expect: proved
define i8 @src_never_published() {
  %m = alloca i8
  store i8 42, ptr %m
  fence release
  %v = load i8, ptr %m
  ret i8 %v
}
define i8 @tgt_never_published() {
  %m = alloca i8
  fence release
  store i8 42, ptr %m
  %v = load i8, ptr %m
  ret i8 %v
}

; A local that gains another use is no less private.
; expect: unknown, private local
define i8 @src_atomic_local_filled() {
  %a = alloca i8
  store i8 0, ptr %a
  %v = load atomic i8, ptr %a monotonic, align 1
  ret i8 %v
}
define i8 @tgt_atomic_local_filled() {
  %a = alloca i8
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 1, i1 false)
  %v = load atomic i8, ptr %a monotonic, align 1
  ret i8 %v
}

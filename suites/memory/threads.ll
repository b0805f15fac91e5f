; What another thread may do once it has been synchronised with.

@g = global i32 0
@h = global i32 0
declare void @unknown()
declare void @escape(ptr)
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"

; A load may sink below a monotonic store.
; expect: proved
define i8 @src_load_below_monotonic() {
  %v = load i8, ptr @g
  store atomic i8 1, ptr @h monotonic, align 1
  ret i8 %v
}
define i8 @tgt_load_below_monotonic() {
  store atomic i8 1, ptr @h monotonic, align 1
  %v = load i8, ptr @g
  ret i8 %v
}

; A store to an escaped local may not sink below a release.
; expect: incorrect
define void @src_local_below_release() {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  store atomic i8 1, ptr @h release, align 1
  call void @unknown()
  ret void
}
define void @tgt_local_below_release() {
  %a = alloca i8
  call void @escape(ptr %a)
  store atomic i8 1, ptr @h release, align 1
  store i8 1, ptr %a
  call void @unknown()
  ret void
}

; Another thread may write between two monotonic accesses.
; expect: incorrect
define i8 @src_monotonic_forwarded() {
  store atomic i8 1, ptr @g monotonic, align 1
  %v = load atomic i8, ptr @g monotonic, align 1
  ret i8 1
}
define i8 @tgt_monotonic_forwarded() {
  store atomic i8 1, ptr @g monotonic, align 1
  %v = load atomic i8, ptr @g monotonic, align 1
  ret i8 %v
}

; A plain store may race. The pair is wrong, and lies beyond what the checker can refute.
; expect: unknown
define void @src_unordered_store_to_plain() {
  store atomic i8 1, ptr @g unordered, align 1
  ret void
}
define void @tgt_unordered_store_to_plain() {
  store i8 1, ptr @g
  ret void
}

; An object may be in use until the acquire.
; expect: incorrect
define void @src_free_before_acquire(ptr %p) {
  fence acquire
  call void @free(ptr %p)
  ret void
}
define void @tgt_free_before_acquire(ptr %p) {
  call void @free(ptr %p)
  fence acquire
  ret void
}

; The source may break a promise in a way that has no encoding, so the difference shows nothing.

declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @unknown()
declare void @escape(ptr)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @pure(i8) memory(none)

; One of the two stores changes invariant memory.
; expect: unknown, invariant memory
define i8 @src_changed_and_put_back(ptr %p, ptr %q) {
  %token = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_changed_and_put_back(ptr %p, ptr %q) {
  %token = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; expect: unknown, operand bundle
define void @src_bundle_may_not_read() {
  %slot = alloca i8
  store i8 1, ptr %slot
  call void @unknown() memory(readwrite, argmem: none) [ "deopt"(ptr %slot) ]
  ret void
}
define void @tgt_bundle_may_not_read() {
  %slot = alloca i8
  call void @unknown() memory(readwrite, argmem: none) [ "deopt"(ptr %slot) ]
  ret void
}

; expect: incorrect
define void @src_bundle_reads() {
  %slot = alloca i8
  store i8 1, ptr %slot
  call void @unknown() [ "deopt"(ptr %slot) ]
  ret void
}
define void @tgt_bundle_reads() {
  %slot = alloca i8
  call void @unknown() [ "deopt"(ptr %slot) ]
  ret void
}

; expect: unknown, outside any object
define void @src_device_at_null(ptr %p) memory(argmem: write) {
  %unused = ptrtoint ptr %p to i64
  store volatile i8 0, ptr null
  ret void
}
define void @tgt_device_at_null(ptr %p) memory(argmem: write) {
  store volatile i8 0, ptr null
  ret void
}

; A call that is given poison may act as one with any value, and so as the one that never ends.
; expect: unknown
define void @src_poison_stands_for_both(i8 %x, i8 %y) mustprogress memory(none) {
  %next = add nsw i8 %y, 1
  call void @pure(i8 %x)
  call void @pure(i8 %next)
  ret void
}
define void @tgt_poison_stands_for_both(i8 %x, i8 %y) mustprogress memory(none) {
  %next = add i8 %y, 1
  call void @pure(i8 %x)
  call void @pure(i8 %next)
  ret void
}

; expect: unknown, tail call
define i8 @src_tail_call_of_a_slot() {
  %slot = alloca i8
  store i8 1, ptr %slot
  tail call void @escape(ptr %slot)
  %r = load i8, ptr %slot
  ret i8 %r
}
define i8 @tgt_tail_call_of_a_slot() {
  %slot = alloca i8
  store i8 1, ptr %slot
  tail call void @escape(ptr %slot)
  ret i8 1
}

; A callee that frees %p frees it a second time in the source.
; expect: unknown
define void @src_old_pointer_passed(ptr %p) {
  %q = call ptr @realloc(ptr %p, i64 6)
  call void @escape(ptr %p)
  call void @free(ptr %q)
  ret void
}
define void @tgt_old_pointer_passed(ptr %p) {
  call void @escape(ptr %p)
  call void @free(ptr %p)
  ret void
}

; expect: unknown, invariant memory
define i8 @src_invariant_load_overwritten(ptr %p) {
  %first = load i8, ptr %p, !invariant.load !{}
  store i8 1, ptr %p
  call void @unknown()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_invariant_load_overwritten(ptr %p) {
  %first = load i8, ptr %p, !invariant.load !{}
  store i8 1, ptr %p
  call void @unknown()
  ret i8 1
}

; expect: unknown
define i8 @src_invariant_across_acquire(ptr %p) {
  %token = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @unknown()
  %first = load atomic i8, ptr %p acquire, align 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_invariant_across_acquire(ptr %p) {
  %token = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @unknown()
  %first = load atomic i8, ptr %p acquire, align 1
  ret i8 %first
}

; expect: unknown, masked access
define <2 x i8> @src_masked_with_operand(ptr dereferenceable(2) %p, <2 x i1> %mask) nofree nosync {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, i32 2, <2 x i1> %mask, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_masked_with_operand(ptr dereferenceable(2) %p, <2 x i1> %mask) nofree nosync {
  %all = load <2 x i8>, ptr %p, align 2
  %r = select <2 x i1> %mask, <2 x i8> %all, <2 x i8> zeroinitializer
  ret <2 x i8> %r
}

; The call with undef may be matched with either call of the target.
; expect: unknown
define void @src_undef_stands_for_both() memory(read) {
  call void @pure(i8 1)
  call void @pure(i8 undef)
  ret void
}
define void @tgt_undef_stands_for_both() memory(read) {
  call void @pure(i8 1)
  call void @pure(i8 0)
  ret void
}

@counter = global i8 0

; expect: unknown, speculated load
define i8 @src_hoisted_from_a_barred_path(i1 %c) memory(none) {
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr @counter
  ret i8 %v
skip:
  ret i8 0
}
define i8 @tgt_hoisted_from_a_barred_path(i1 %c) memory(none) {
  %v = load i8, ptr @counter
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}

; expect: incorrect, memory attribute
define i8 @src_new_barred_read() memory(none) {
  ret i8 0
}
define i8 @tgt_new_barred_read() memory(none) {
  %v = load i8, ptr @counter
  ret i8 %v
}

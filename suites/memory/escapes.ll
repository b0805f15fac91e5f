; Which locals a callee or the caller can reach.

@g = global i32 0
declare void @unknown()
declare void @escape(ptr)
declare void @borrow(ptr captures(none))
@slot = global ptr null
declare ptr @launder(ptr) memory(none) nounwind willreturn
declare void @through(ptr captures(none)) memory(argmem: readwrite)
@hidden = internal global i8 0
@listed = internal global i8 0
@list = global ptr @listed
@aliased = internal global i8 0
@other_name = alias i8, ptr @aliased

; No callee can find a local that is never shown.
; expect: proved
define i8 @src_private() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_private() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; A callee may keep a pointer for a later one.
; expect: incorrect
define i8 @src_passed() {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_passed() {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; It may not keep one that it does not capture.
; expect: proved
define i8 @src_borrowed() {
  %a = alloca i8
  call void @borrow(ptr %a)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_borrowed() {
  %a = alloca i8
  call void @borrow(ptr %a)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; A later escape does not help an earlier call.
; expect: proved
define i8 @src_passed_later() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  call void @escape(ptr %a)
  ret i8 %v
}
define i8 @tgt_passed_later() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  call void @escape(ptr %a)
  ret i8 1
}

; A callee finds a pointer that is stored in a global.
; expect: incorrect
define i8 @src_stored() {
  %a = alloca i8
  store ptr %a, ptr @slot
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_stored() {
  %a = alloca i8
  store ptr %a, ptr @slot
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; An exposed address may be turned back into a pointer.
; expect: incorrect
define i8 @src_exposed() {
  %a = alloca i8
  %i = ptrtoint ptr %a to i64
  store i64 %i, ptr @slot
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_exposed() {
  %a = alloca i8
  %i = ptrtoint ptr %a to i64
  store i64 %i, ptr @slot
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; A pointer in a private local stays private.
; expect: proved
define i8 @src_boxed() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_boxed() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; A callee may keep what it finds behind a pointer that it does not capture.
; expect: incorrect
define i8 @src_box_borrowed() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @borrow(ptr %b)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_box_borrowed() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @borrow(ptr %b)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; The box escapes before the pointer is put in it.
; expect: incorrect
define i8 @src_box_escaped_first() {
  %a = alloca i8
  %b = alloca ptr
  call void @escape(ptr %b)
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_box_escaped_first() {
  %a = alloca i8
  %b = alloca ptr
  call void @escape(ptr %b)
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; A copy carries the pointer out.
; expect: incorrect
define i8 @src_box_copied() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @llvm.memcpy(ptr @slot, ptr %b, i64 8, i1 false)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_box_copied() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @llvm.memcpy(ptr @slot, ptr %b, i64 8, i1 false)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; So does a vector.
; expect: incorrect
define i8 @src_in_vector() {
  %a = alloca i8
  %w = insertelement <1 x ptr> poison, ptr %a, i32 0
  store <1 x ptr> %w, ptr @slot
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_in_vector() {
  %a = alloca i8
  %w = insertelement <1 x ptr> poison, ptr %a, i32 0
  store <1 x ptr> %w, ptr @slot
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; So does an atomic exchange.
; expect: incorrect
define i8 @src_exchanged() {
  %a = alloca i8
  %o = atomicrmw xchg ptr @slot, ptr %a monotonic
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_exchanged() {
  %a = alloca i8
  %o = atomicrmw xchg ptr @slot, ptr %a monotonic
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; So does an operand bundle. The pair is wrong, and lies beyond what the checker can refute.
; expect: unsupported
define i8 @src_in_bundle() {
  %a = alloca i8
  call void @unknown() [ "keep"(ptr %a) ]
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_in_bundle() {
  %a = alloca i8
  call void @unknown() [ "keep"(ptr %a) ]
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; A pure function may give the pointer back.
; expect: incorrect
define i8 @src_laundered() {
  %a = alloca i8
  %l = call ptr @launder(ptr %a)
  call void @escape(ptr %l)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_laundered() {
  %a = alloca i8
  %l = call ptr @launder(ptr %a)
  call void @escape(ptr %l)
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  ret i8 1
}

; A callee that touches only its argument cannot write what that points to in turn.
; expect: proved
define i8 @src_argmem_only() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @through(ptr %b)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_argmem_only() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @through(ptr %b)
  %v = load i8, ptr %a
  ret i8 1
}

; A callee reads a local through the pointer in another.
; expect: incorrect
define void @src_dead_store_in_box() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  store i8 1, ptr %a
  call void @borrow(ptr %b)
  ret void
}
define void @tgt_dead_store_in_box() {
  %a = alloca i8
  %b = alloca ptr
  store ptr %a, ptr %b
  call void @borrow(ptr %b)
  ret void
}

; Nobody reads a local after the return.
; expect: proved
define void @src_dead_store_at_end() {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  ret void
}
define void @tgt_dead_store_at_end() {
  %a = alloca i8
  call void @escape(ptr %a)
  ret void
}

; A later callee may read it.
; expect: incorrect
define void @src_store_before_call() {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  call void @unknown()
  ret void
}
define void @tgt_store_before_call() {
  %a = alloca i8
  call void @escape(ptr %a)
  ret void
}

; An argument is older than any local.
; expect: proved
define i8 @src_not_an_argument(ptr %p) {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_not_an_argument(ptr %p) {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  store i8 2, ptr %p
  %v = load i8, ptr %a
  ret i8 1
}

; A result may be a local that has escaped.
; expect: incorrect
define i8 @src_given_back(ptr %p) {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  %q = load ptr, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_given_back(ptr %p) {
  %a = alloca i8
  call void @escape(ptr %a)
  store i8 1, ptr %a
  %q = load ptr, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %a
  ret i8 1
}

; Two locals that a callee sees cannot become one.
; expect: incorrect
define void @src_merged() {
  %a = alloca i8
  %b = alloca i8
  call void @escape(ptr %a)
  call void @escape(ptr %b)
  ret void
}
define void @tgt_merged() {
  %a = alloca i8
  %b = alloca i8
  call void @escape(ptr %a)
  call void @escape(ptr %a)
  ret void
}

; Nor can one become two.
; expect: incorrect
define void @src_split() {
  %a = alloca i8
  %b = alloca i8
  call void @escape(ptr %a)
  call void @escape(ptr %a)
  ret void
}
define void @tgt_split() {
  %a = alloca i8
  %b = alloca i8
  call void @escape(ptr %a)
  call void @escape(ptr %b)
  ret void
}

; A callee may use all of a local.
; expect: incorrect
define void @src_shrunk() {
  %a = alloca [8 x i8]
  call void @escape(ptr %a)
  ret void
}
define void @tgt_shrunk() {
  %a = alloca [4 x i8]
  call void @escape(ptr %a)
  ret void
}

; It may rely on its alignment. The pair is wrong, and lies beyond what the checker can refute.
; expect: unknown
define void @src_less_aligned() {
  %a = alloca i64, align 8
  call void @escape(ptr %a)
  ret void
}
define void @tgt_less_aligned() {
  %a = alloca i64, align 1
  call void @escape(ptr %a)
  ret void
}

; More alignment harms nobody.
; expect: proved
define void @src_more_aligned() {
  %a = alloca i64, align 1
  call void @escape(ptr %a)
  ret void
}
define void @tgt_more_aligned() {
  %a = alloca i64, align 8
  call void @escape(ptr %a)
  ret void
}

; No argument points to an internal global whose address is never taken.
; expect: proved
define i8 @src_internal_global(ptr %p) {
  store i8 1, ptr @hidden
  store i8 2, ptr %p
  %v = load i8, ptr @hidden
  ret i8 %v
}
define i8 @tgt_internal_global(ptr %p) {
  store i8 1, ptr @hidden
  store i8 2, ptr %p
  %v = load i8, ptr @hidden
  ret i8 1
}

; One may point to any other.
; expect: incorrect
define i8 @src_external_global(ptr %p) {
  store i8 1, ptr @g
  store i8 2, ptr %p
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_external_global(ptr %p) {
  store i8 1, ptr @g
  store i8 2, ptr %p
  %v = load i8, ptr @g
  ret i8 1
}

; A callee may call back into the module.
; expect: incorrect
define i8 @src_internal_reentered(ptr %p) {
  store i8 1, ptr @hidden
  call void @unknown()
  %v = load i8, ptr @hidden
  ret i8 %v
}
define i8 @tgt_internal_reentered(ptr %p) {
  store i8 1, ptr @hidden
  call void @unknown()
  %v = load i8, ptr @hidden
  ret i8 1
}

; An initialiser takes the address.
; expect: incorrect
define i8 @src_internal_listed(ptr %p) {
  store i8 1, ptr @listed
  store i8 2, ptr %p
  %v = load i8, ptr @listed
  %u = load ptr, ptr @list
  ret i8 %v
}
define i8 @tgt_internal_listed(ptr %p) {
  store i8 1, ptr @listed
  store i8 2, ptr %p
  %v = load i8, ptr @listed
  %u = load ptr, ptr @list
  ret i8 1
}

; So does an alias.
; expect: incorrect
define i8 @src_internal_aliased(ptr %p) {
  store i8 1, ptr @aliased
  store i8 2, ptr %p
  %v = load i8, ptr @aliased
  %u = load i8, ptr @other_name
  ret i8 %v
}
define i8 @tgt_internal_aliased(ptr %p) {
  store i8 1, ptr @aliased
  store i8 2, ptr %p
  %v = load i8, ptr @aliased
  %u = load i8, ptr @other_name
  ret i8 1
}

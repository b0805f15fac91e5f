; When a load may follow a call that might free its object.
; flags: --llvm-version=24

declare void @unknown()
declare void @escape(ptr)
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare void @keeps() nofree
declare void @keeps_argument(ptr nofree)

; nofreeobj keeps the object alive.
; expect: proved
define void @src_protected(ptr nofreeobj dereferenceable(1) %p) {
  call void @unknown()
  ret void
}
define void @tgt_protected(ptr nofreeobj dereferenceable(1) %p) {
  call void @unknown()
  %v = load i8, ptr %p
  ret void
}

; dereferenceable holds only at the entry.
; expect: incorrect
define void @src_unprotected(ptr  dereferenceable(1) %p) {
  call void @unknown()
  ret void
}
define void @tgt_unprotected(ptr  dereferenceable(1) %p) {
  call void @unknown()
  %v = load i8, ptr %p
  ret void
}

; A nofree callee frees nothing.
; expect: proved
define void @src_nofree_callee(ptr  dereferenceable(1) %p) {
  call void @keeps()
  ret void
}
define void @tgt_nofree_callee(ptr  dereferenceable(1) %p) {
  call void @keeps()
  %v = load i8, ptr %p
  ret void
}

; A nofree parameter leaves other pointers free to do it.
; expect: incorrect
define void @src_nofree_operand(ptr  dereferenceable(1) %p) {
  call void @keeps_argument(ptr %p)
  ret void
}
define void @tgt_nofree_operand(ptr  dereferenceable(1) %p) {
  call void @keeps_argument(ptr %p)
  %v = load i8, ptr %p
  ret void
}

; readonly does not keep an alias from freeing it.
; expect: incorrect
define void @src_readonly_alone(ptr readonly dereferenceable(1) %p) {
  call void @unknown()
  ret void
}
define void @tgt_readonly_alone(ptr readonly dereferenceable(1) %p) {
  call void @unknown()
  %v = load i8, ptr %p
  ret void
}

; Only so many bytes are known.
; expect: incorrect
define void @src_beyond(ptr nofreeobj dereferenceable(1) %p) {
  call void @unknown()
  ret void
}
define void @tgt_beyond(ptr nofreeobj dereferenceable(1) %p) {
  call void @unknown()
  %v = load i16, ptr %p, align 1
  ret void
}

; The pointer may be null.
; expect: incorrect
define void @src_or_null(ptr nofreeobj dereferenceable_or_null(1) %p) {
  call void @unknown()
  ret void
}
define void @tgt_or_null(ptr nofreeobj dereferenceable_or_null(1) %p) {
  call void @unknown()
  %v = load i8, ptr %p
  ret void
}

; A bundle holds only where it stands.
; expect: incorrect
define void @src_bundle_at_point(ptr  %p) {
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 1) ]
  call void @unknown()
  ret void
}
define void @tgt_bundle_at_point(ptr  %p) {
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 1) ]
  call void @unknown()
  %v = load i8, ptr %p
  ret void
}

; There it does.
; expect: proved
define void @src_bundle_after_call(ptr  %p) {
  call void @unknown()
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 1) ]
  ret void
}
define void @tgt_bundle_after_call(ptr  %p) {
  call void @unknown()
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 1) ]
  %v = load i8, ptr %p
  ret void
}

; An earlier load says nothing of later.
; expect: incorrect
define void @src_unused_load_sunk(ptr %p) {
  %v = load i8, ptr %p
  call void @unknown()
  ret void
}
define void @tgt_unused_load_sunk(ptr %p) {
  call void @unknown()
  %v = load i8, ptr %p
  ret void
}

; A callee that is given a noalias object may free it.
; expect: incorrect
define void @src_noalias_load_sunk(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @escape(ptr %p)
  ret void
}
define void @tgt_noalias_load_sunk(ptr noalias %p) {
  call void @escape(ptr %p)
  %v = load i8, ptr %p
  ret void
}

; A function that frees is not nofree.
; expect: incorrect
define void @src_nofree_invented(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_nofree_invented(ptr %p) nofree {
  call void @free(ptr %p)
  ret void
}

; Nor is one whose callee may.
; expect: incorrect
define void @src_nofree_over_call(ptr %p) {
  call void @unknown()
  ret void
}
define void @tgt_nofree_over_call(ptr %p) nofree {
  call void @unknown()
  ret void
}

; One whose callees are nofree is.
; expect: proved
define void @src_nofree_inferred(ptr %p) {
  call void @keeps()
  ret void
}
define void @tgt_nofree_inferred(ptr %p) nofree {
  call void @keeps()
  ret void
}

; The callee may free through the argument.
; expect: incorrect
define void @src_nofree_parameter_invented(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_nofree_parameter_invented(ptr nofree %p) {
  call void @escape(ptr %p)
  ret void
}

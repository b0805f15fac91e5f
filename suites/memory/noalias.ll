; noalias arguments and scopes.

declare void @unknown()
declare void @escape(ptr)
declare void @returns() nounwind willreturn
declare void @may_throw() memory(inaccessiblemem: readwrite) willreturn
@slot = global ptr null

; No other pointer writes what the argument reads.
; expect: proved
define i8 @src_forwarded(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_forwarded(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 1
}

; The target may not assume it alone.
; expect: incorrect
define i8 @src_only_in_target(ptr  %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_only_in_target(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 1
}

; A pointer that is based on the argument may.
; expect: incorrect
define i8 @src_based_on(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  %i = load i64, ptr %q
  %r = getelementptr i8, ptr %p, i64 %i
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_based_on(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  %i = load i64, ptr %q
  %r = getelementptr i8, ptr %p, i64 %i
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 1
}

; It stays based on it in memory.
; expect: incorrect
define i8 @src_through_memory(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store ptr %p, ptr %q
  %r = load ptr, ptr @slot
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_through_memory(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store ptr %p, ptr %q
  %r = load ptr, ptr @slot
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 1
}

; It stays based on it as an integer.
; expect: incorrect
define i8 @src_through_integer(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_through_integer(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 1
}

; A callee cannot reach it.
; expect: proved
define i8 @src_across_call(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_across_call(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 1
}

; Unless it was captured.
; expect: incorrect
define i8 @src_captured(ptr noalias %p, ptr %q) {
  call void @escape(ptr %p)
  store i8 1, ptr %p
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_captured(ptr noalias %p, ptr %q) {
  call void @escape(ptr %p)
  store i8 1, ptr %p
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 1
}

; Two noalias arguments may be equal.
; expect: incorrect
define i1 @src_may_be_equal(ptr noalias %p, ptr noalias %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %c = icmp eq ptr %p, %q
  ret i1 %c
}
define i1 @tgt_may_be_equal(ptr noalias %p, ptr noalias %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %c = icmp eq ptr %p, %q
  ret i1 false
}

; Reads do not conflict.
; expect: proved
define i8 @src_added_to_reads(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt_added_to_reads(ptr noalias %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = add i8 %a, %b
  ret i8 %r
}

; A write does.
; expect: incorrect
define i8 @src_added_to_write(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  store i8 0, ptr %q
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt_added_to_write(ptr noalias %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  store i8 0, ptr %q
  %r = add i8 %a, %b
  ret i8 %r
}

; So does a callee's write.
; expect: incorrect
define i8 @src_added_over_call(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  call void @unknown()
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt_added_over_call(ptr noalias %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  call void @unknown()
  %r = add i8 %a, %b
  ret i8 %r
}

; A callee may make both accesses.
; expect: incorrect
define void @src_added_with_callee_access(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_added_with_callee_access(ptr noalias %p) {
  call void @escape(ptr %p)
  ret void
}

; The same holds at a call.
; expect: incorrect
define void @src_added_at_call(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_added_at_call(ptr %p) {
  call void @escape(ptr noalias %p)
  ret void
}

; A pointer that is only equal may not stand in for the argument.
; expect: incorrect
define void @src_equal_pointer_swapped(ptr noalias %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i8 1, ptr %p
  store i8 2, ptr %p
  ret void
}
define void @tgt_equal_pointer_swapped(ptr noalias %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

; Writing back what was read conflicts with another pointer's read.
; expect: incorrect
define i8 @src_store_invented(ptr noalias %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  ret i8 %b
}
define i8 @tgt_store_invented(ptr noalias %p, ptr %q) {
  %a = load i8, ptr %p
  store i8 %a, ptr %p
  %b = load i8, ptr %q
  ret i8 %b
}

; A store may cross a call that returns.
; expect: proved
define void @src_store_sunk(ptr noalias %p) {
  store i8 1, ptr %p
  call void @returns()
  ret void
}
define void @tgt_store_sunk(ptr noalias %p) {
  call void @returns()
  store i8 1, ptr %p
  ret void
}

; The caller sees it missing if the call unwinds.
; expect: incorrect
define void @src_store_sunk_unwinding(ptr noalias %p) {
  store i8 1, ptr %p
  call void @unknown()
  ret void
}
define void @tgt_store_sunk_unwinding(ptr noalias %p) {
  call void @unknown()
  store i8 1, ptr %p
  ret void
}

; Also if the callee cannot see it.
; expect: incorrect
define void @src_store_sunk_unwinding_blind(ptr  %p) {
  store i8 1, ptr %p
  call void @may_throw()
  ret void
}
define void @tgt_store_sunk_unwinding_blind(ptr  %p) {
  call void @may_throw()
  store i8 1, ptr %p
  ret void
}

; Unless it is dead then.
; expect: proved
define void @src_store_sunk_dead(ptr noalias dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @unknown()
  ret void
}
define void @tgt_store_sunk_dead(ptr noalias dead_on_unwind %p) {
  call void @unknown()
  store i8 1, ptr %p
  ret void
}

; The store does not alias the load's scope.
; expect: proved
define i8 @src_scoped(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !3
  %v = load i8, ptr %p, !alias.scope !3
  ret i8 %v
}
define i8 @tgt_scoped(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !3
  %v = load i8, ptr %p, !alias.scope !3
  ret i8 %a
}

; It names another scope.
; expect: incorrect
define i8 @src_other_scope(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !4
  %v = load i8, ptr %p, !alias.scope !3
  ret i8 %v
}
define i8 @tgt_other_scope(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !4
  %v = load i8, ptr %p, !alias.scope !3
  ret i8 %a
}

; It must name all of the load's scopes in the domain.
; expect: incorrect
define i8 @src_some_scopes(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !alias.scope !5
  store i8 2, ptr %q, !noalias !3
  %v = load i8, ptr %p, !alias.scope !5
  ret i8 %v
}
define i8 @tgt_some_scopes(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !alias.scope !5
  store i8 2, ptr %q, !noalias !3
  %v = load i8, ptr %p, !alias.scope !5
  ret i8 %a
}

; The target may not invent the claim.
; expect: incorrect
define i8 @src_scope_invented(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !alias.scope !3
  store i8 2, ptr %q
  %v = load i8, ptr %p, !alias.scope !3
  ret i8 %v
}
define i8 @tgt_scope_invented(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !3
  %v = load i8, ptr %p, !alias.scope !3
  ret i8 %v
}

; Each declaration starts a new scope.
; expect: incorrect
define i8 @src_scope_redeclared(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %a = load i8, ptr %p, !alias.scope !3
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store i8 2, ptr %q, !noalias !3
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %v = load i8, ptr %p, !alias.scope !3
  ret i8 %v
}
define i8 @tgt_scope_redeclared(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %a = load i8, ptr %p, !alias.scope !3
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store i8 2, ptr %q, !noalias !3
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %v = load i8, ptr %p, !alias.scope !3
  ret i8 %a
}

; Dropping a declaration joins two scopes.
; expect: incorrect
define void @src_declaration_dropped(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store i8 1, ptr %p, !alias.scope !3
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store i8 2, ptr %q, !noalias !3
  ret void
}
define void @tgt_declaration_dropped(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  store i8 1, ptr %p, !alias.scope !3
  store i8 2, ptr %q, !noalias !3
  ret void
}

; A call may not gain the claim either.
; expect: incorrect
define void @src_scope_on_call_invented(ptr %p) {
  store i8 1, ptr %p, !alias.scope !3
  call void @unknown()
  ret void
}
define void @tgt_scope_on_call_invented(ptr %p) {
  store i8 1, ptr %p, !alias.scope !3
  call void @unknown(), !noalias !3
  ret void
}

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"first"}
!2 = distinct !{!2, !0, !"second"}
!3 = !{!1}
!4 = !{!2}
!5 = !{!1, !2}

declare noalias ptr @fresh_or_null()

; A noalias result that is null cannot be written.
; expect: proved
define i1 @src_fresh_written_not_null() {
  %p = call ptr @fresh_or_null()
  store i8 0, ptr %p
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_fresh_written_not_null() {
  %p = call ptr @fresh_or_null()
  store i8 0, ptr %p
  ret i1 false
}

; Without the store it may be null.
; expect: incorrect
define i1 @src_fresh_may_be_null() {
  %p = call ptr @fresh_or_null()
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_fresh_may_be_null() {
  %p = call ptr @fresh_or_null()
  ret i1 false
}

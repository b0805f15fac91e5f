; Scopes on calls, and in the bodies of callees.

declare void @unknown()
declare i8 @reads() memory(read) nounwind willreturn

define internal i8 @scoped(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !12
  %v = load i8, ptr %q, !noalias !12
  ret i8 %v
}
define internal i8 @restricted(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
define internal void @sets(ptr %p) {
  store i8 2, ptr %p
  ret void
}

; The callee does not read the first store.
; expect: proved
define void @src_dead_store(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind, !noalias !12
  store i8 2, ptr %p, !alias.scope !12
  ret void
}
define void @tgt_dead_store(ptr noundef %p) {
  call void @unknown() nounwind, !noalias !12
  store i8 2, ptr %p, !alias.scope !12
  ret void
}

; Nor does it overwrite it.
; expect: incorrect
define void @src_live_store(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind, !noalias !12
  ret void
}
define void @tgt_live_store(ptr noundef %p) {
  call void @unknown() nounwind, !noalias !12
  ret void
}

; The caller reads it if the call unwinds.
; expect: incorrect
define void @src_store_seen_on_unwinding(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown(), !noalias !12
  store i8 2, ptr %p, !alias.scope !12
  ret void
}
define void @tgt_store_seen_on_unwinding(ptr noundef %p) {
  call void @unknown(), !noalias !12
  store i8 2, ptr %p, !alias.scope !12
  ret void
}

; The callee does not write the scope.
; expect: proved
define i8 @src_forwarded(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind, !noalias !12
  %v = load i8, ptr %p, !alias.scope !12
  ret i8 %v
}
define i8 @tgt_forwarded(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind, !noalias !12
  ret i8 1
}

; It may write another.
; expect: incorrect
define i8 @src_forwarded_other_scope(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !14
  call void @unknown() nounwind, !noalias !12
  %v = load i8, ptr %p, !alias.scope !14
  ret i8 %v
}
define i8 @tgt_forwarded_other_scope(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !14
  call void @unknown() nounwind, !noalias !12
  ret i8 1
}

; The call keeps its metadata, and a load joins the scope.
; expect: incorrect
define i8 @src_load_joins_scope(ptr noundef %p) {
  call void @unknown() nounwind, !noalias !12
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_load_joins_scope(ptr noundef %p) {
  call void @unknown() nounwind, !noalias !12
  %v = load i8, ptr %p, !alias.scope !12
  ret i8 %v
}

; The claim moves from one call to another.
; expect: incorrect
define void @src_moved_to_other_call(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind, !noalias !12
  call void @unknown() nounwind
  ret void
}
define void @tgt_moved_to_other_call(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind
  call void @unknown() nounwind, !noalias !12
  ret void
}

; The names of scopes do not matter.
; expect: proved
define void @src_renamed(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind, !noalias !12
  ret void
}
define void @tgt_renamed(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !14
  call void @unknown() nounwind, !noalias !14
  ret void
}

; Two callees may share memory.
; expect: incorrect
define void @src_two_calls() {
  call void @unknown() nounwind, !alias.scope !12
  call void @unknown() nounwind
  ret void
}
define void @tgt_two_calls() {
  call void @unknown() nounwind, !alias.scope !12
  call void @unknown() nounwind, !noalias !12
  ret void
}

; A call that only reads may not gain the claim either.
; expect: incorrect
define i8 @src_reading_call(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  %v = call i8 @reads()
  ret i8 %v
}
define i8 @tgt_reading_call(ptr noundef %p) {
  store i8 1, ptr %p, !alias.scope !12
  %v = call i8 @reads(), !noalias !12
  ret i8 %v
}

; Accesses conflict although a call lies between them.
; expect: incorrect
define i8 @src_across_call(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_across_call(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !12
  call void @unknown() nounwind
  %v = load i8, ptr %q, !noalias !12
  ret i8 %v
}

; Scopes hold within one call, so each copy of a body needs its own.
; expect: incorrect
define i8 @src_inlined_twice(ptr noundef %p, ptr noundef %q) {
  %x = call i8 @scoped(ptr %p, ptr %q)
  %y = call i8 @scoped(ptr %q, ptr %p)
  ret i8 %y
}
define i8 @tgt_inlined_twice(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !12
  %x = load i8, ptr %q, !noalias !12
  store i8 1, ptr %q, !alias.scope !12
  %y = load i8, ptr %p, !noalias !12
  ret i8 %y
}

; Here it has.
; expect: proved
define i8 @src_inlined_twice_cloned(ptr noundef %p, ptr noundef %q) {
  %x = call i8 @scoped(ptr %p, ptr %q)
  %y = call i8 @scoped(ptr %q, ptr %p)
  ret i8 %y
}
define i8 @tgt_inlined_twice_cloned(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !12
  %x = load i8, ptr %q, !noalias !12
  store i8 1, ptr %q, !alias.scope !14
  %y = load i8, ptr %p, !noalias !14
  ret i8 %y
}

; The inliner turns a noalias parameter into a scope.
; expect: proved
define i8 @src_parameter_becomes_scope(ptr noundef %p, ptr noundef %q) {
  %v = call i8 @restricted(ptr %p, ptr %q)
  ret i8 %v
}
define i8 @tgt_parameter_becomes_scope(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !12
  %v = load i8, ptr %q, !noalias !12
  ret i8 %v
}

; The target calls a function whose noalias parameter may be aliased.
; expect: incorrect
define i8 @src_parameter_outlined(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_parameter_outlined(ptr noundef %p, ptr noundef %q) {
  %v = call i8 @restricted(ptr %p, ptr %q)
  ret i8 %v
}

; The accesses of a body take the metadata of its call.
; expect: proved
define void @src_inherited(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !12
  call void @sets(ptr %q), !noalias !12
  ret void
}
define void @tgt_inherited(ptr noundef %p, ptr noundef %q) {
  store i8 2, ptr %q, !noalias !12
  store i8 1, ptr %p, !alias.scope !12
  ret void
}

; So the target may not add it there.
; expect: incorrect
define void @src_inherited_invented(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !12
  store i8 2, ptr %q
  ret void
}
define void @tgt_inherited_invented(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %p, !alias.scope !12
  call void @sets(ptr %q), !noalias !12
  ret void
}

; The ranges of a memmove may overlap.
; expect: incorrect
define void @src_memmove(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_memmove(ptr noundef %p, ptr noundef %q) {
  call void @llvm.memmove(ptr noalias %p, ptr %q, i64 4, i1 false)
  ret void
}

!10 = distinct !{!10, !"domain"}
!11 = distinct !{!11, !10, !"first"}
!12 = !{!11}
!13 = distinct !{!13, !10, !"second"}
!14 = !{!13}

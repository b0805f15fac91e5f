; The source's attributes, and the code after a call, hold for its callees.

@g = global i8 0
declare void @unknown()
declare void @escape(ptr)
declare i8 @peek(i64)
declare i8 @may_spin() memory(none) nounwind
declare noalias ptr @malloc(i64)
declare i32 @personality(...)

; A callee of a function that only reads only reads.
; expect: proved
define i8 @src_memory() memory(read) {
  %a = load i8, ptr @g
  call void @unknown()
  %b = load i8, ptr @g
  ret i8 %b
}
define i8 @tgt_memory() memory(read) {
  %a = load i8, ptr @g
  call void @unknown() memory(read)
  %b = load i8, ptr @g
  ret i8 %a
}

; A local that it cannot reach changes nothing.
; expect: proved
define i8 @src_memory_beside_local(ptr %p) memory(argmem: read) {
  %a = alloca i8
  store i8 0, ptr %a
  call void @escape(ptr %p)
  call void @escape(ptr %p)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_memory_beside_local(ptr %p) memory(argmem: read) {
  %a = alloca i8
  store i8 0, ptr %a
  call void @escape(ptr %p) memory(argmem: read)
  call void @escape(ptr %p)
  %v = load i8, ptr %a
  ret i8 %v
}

; It may write the function's own stack.
; expect: incorrect
define i8 @src_memory_of_local() memory(read) {
  %a = alloca i8
  store i8 0, ptr %a
  call void @escape(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_memory_of_local() memory(read) {
  %a = alloca i8
  store i8 0, ptr %a
  call void @escape(ptr %a)
  %v = load i8, ptr %a
  ret i8 0
}

; It writes no global if only a noalias argument may be written.
; expect: proved
define i8 @src_arguments_only(ptr noalias %p) memory(read, argmem: readwrite) {
  %a = load i8, ptr @g
  call void @escape(ptr %p)
  %b = load i8, ptr @g
  ret i8 %b
}
define i8 @tgt_arguments_only(ptr noalias %p) memory(read, argmem: readwrite) {
  %a = load i8, ptr @g
  call void @escape(ptr %p)
  %b = load i8, ptr @g
  ret i8 %a
}

; Another argument may point to the global.
; expect: incorrect
define i8 @src_argument_is_global(ptr %p) memory(read, argmem: readwrite) {
  %a = load i8, ptr @g
  call void @escape(ptr %p)
  %b = load i8, ptr @g
  ret i8 %b
}
define i8 @tgt_argument_is_global(ptr %p) memory(read, argmem: readwrite) {
  %a = load i8, ptr @g
  call void @escape(ptr %p)
  %b = load i8, ptr @g
  ret i8 %a
}

; These hold for callees too.
; expect: proved
define void @src_nofree_nosync() nofree nosync {
  call void @unknown()
  ret void
}
define void @tgt_nofree_nosync() nofree nosync {
  call void @unknown() nofree nosync
  ret void
}

; A callee may free what the function has allocated.
; expect: incorrect
define void @src_frees_own() nofree nosync {
  %p = call ptr @malloc(i64 1)
  call void @escape(ptr %p)
  ret void
}
define void @tgt_frees_own() nofree nosync {
  %p = call ptr @malloc(i64 1)
  call void @escape(ptr %p) nofree
  ret void
}

; Or what an earlier callee has.
; expect: incorrect
define void @src_frees_callees() nofree nosync {
  call void @unknown()
  call void @unknown()
  ret void
}
define void @tgt_frees_callees() nofree nosync {
  call void @unknown()
  call void @unknown() nofree
  ret void
}

; A callee may read an argument that it is given as an integer.
; expect: incorrect
define i8 @src_memory_by_integer(ptr %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  %v = call i8 @peek(i64 %i)
  ret i8 %v
}
define i8 @tgt_memory_by_integer(ptr %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  %v = call i8 @peek(i64 %i) memory(none)
  ret i8 %v
}

; A callee may call itself.
; expect: incorrect
define void @src_norecurse() norecurse {
  call void @unknown()
  ret void
}
define void @tgt_norecurse() norecurse {
  call void @unknown() norecurse
  ret void
}

; A parameter passes its attributes on.
; expect: proved
define void @src_readonly(ptr readonly %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_readonly(ptr readonly %p) {
  call void @escape(ptr readonly %p)
  ret void
}

; Only its own.
; expect: incorrect
define void @src_readonly_of_other(ptr readonly %p, ptr %q) {
  call void @escape(ptr %q)
  ret void
}
define void @tgt_readonly_of_other(ptr readonly %p, ptr %q) {
  call void @escape(ptr readonly %q)
  ret void
}

; No callee frees a global.
; expect: proved
define void @src_global_not_freed() {
  call void @escape(ptr @g)
  ret void
}
define void @tgt_global_not_freed() {
  call void @escape(ptr nofree @g)
  ret void
}

; A pure callee of a function that must make progress returns.
; expect: proved
define i8 @src_progress() mustprogress {
  %v = call i8 @may_spin()
  ret i8 %v
}
define i8 @tgt_progress() mustprogress {
  %v = call i8 @may_spin() willreturn
  ret i8 %v
}

; A call before unreachable does not.
; expect: proved
define void @src_noreturn() {
  call void @unknown()
  unreachable
}
define void @tgt_noreturn() {
  call void @unknown() noreturn
  unreachable
}

; A call whose pad has UB does not unwind.
; expect: proved
define void @src_doomed_pad() personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %doomed
doomed:
  unreachable
ok:
  ret void
}
define void @tgt_doomed_pad() personality ptr @personality {
  call void @unknown() nounwind
  ret void
}

; It may if a call that need not return comes first.
; expect: incorrect
define void @src_pad_with_call() personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @escape(ptr null)
  unreachable
ok:
  ret void
}
define void @tgt_pad_with_call() personality ptr @personality {
  call void @unknown() nounwind
  ret void
}

; In a nounwind function, an invoke may still unwind.
; expect: incorrect
define i8 @src_caught_in_nounwind() nounwind personality ptr @personality {
  invoke void @unknown() to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i8 1
}
define i8 @tgt_caught_in_nounwind() nounwind personality ptr @personality {
  invoke void @unknown() nounwind to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i8 1
}

; What one call site states does not hold where the callee is called through a pointer.
; expect: incorrect
define i8 @src_one_call_only(ptr noundef %f) {
  call void @unknown() memory(inaccessiblemem: readwrite)
  %is = icmp eq ptr %f, @unknown
  call void @llvm.assume(i1 %is)
  store i8 1, ptr @g
  call void %f()
  %v = load i8, ptr @g
  store i8 0, ptr @g
  ret i8 %v
}
define i8 @tgt_one_call_only(ptr noundef %f) {
  call void @unknown() memory(inaccessiblemem: readwrite)
  %is = icmp eq ptr %f, @unknown
  call void @llvm.assume(i1 %is)
  store i8 1, ptr @g
  call void @unknown()
  %v = load i8, ptr @g
  store i8 0, ptr @g
  ret i8 1
}

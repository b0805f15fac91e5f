; Attributes that only the target's function has.

@g = global i32 0
declare void @unknown()
declare void @escape(ptr)
declare ptr @get()
declare void @returns() nounwind willreturn
declare void @borrow(ptr captures(none))
declare i8 @reads() memory(read) nounwind willreturn
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

; The function only reads its argument.
; expect: proved
define i8 @src_reads_only(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_reads_only(ptr %p) memory(argmem: read) nounwind willreturn nofree {
  %v = load i8, ptr %p
  ret i8 %v
}

; It does read it.
; expect: incorrect
define i8 @src_reads_nothing(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_reads_nothing(ptr %p) memory(none) nounwind willreturn nofree {
  %v = load i8, ptr %p
  ret i8 %v
}

; A global is no argument.
; expect: incorrect
define i8 @src_reads_global(ptr %p) {
  %v = load i8, ptr @g
  ret i8 %v
}
define i8 @tgt_reads_global(ptr %p) memory(argmem: read) nounwind willreturn nofree {
  %v = load i8, ptr @g
  ret i8 %v
}

; A store is no read.
; expect: incorrect
define i8 @src_writes(ptr %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}
define i8 @tgt_writes(ptr %p) memory(argmem: read) nounwind willreturn nofree {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}

; A pointer that is loaded from an argument is no argument.
; expect: incorrect
define i8 @src_reads_indirectly(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_reads_indirectly(ptr %p) memory(argmem: read) nounwind willreturn nofree {
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}

; Locals do not count.
; expect: proved
define i8 @src_writes_local(ptr %p) {
  %v = load i8, ptr %p
  %a = alloca i8
  store i8 0, ptr %a
  ret i8 %v
}
define i8 @tgt_writes_local(ptr %p) memory(argmem: read) nounwind willreturn nofree {
  %v = load i8, ptr %p
  %a = alloca i8
  store i8 0, ptr %a
  ret i8 %v
}

; A callee's reads count.
; expect: incorrect
define i8 @src_callee_reads(ptr %p) {
  %v = call i8 @reads()
  ret i8 %v
}
define i8 @tgt_callee_reads(ptr %p) memory(argmem: read) nounwind willreturn nofree {
  %v = call i8 @reads()
  ret i8 %v
}

; A volatile read has an effect.
; expect: incorrect
define i8 @src_volatile_read(ptr %p) {
  %v = load volatile i8, ptr %p
  ret i8 %v
}
define i8 @tgt_volatile_read(ptr %p) memory(argmem: read) nounwind willreturn nofree {
  %v = load volatile i8, ptr %p
  ret i8 %v
}

; The store goes through another argument.
; expect: proved
define void @src_readonly(ptr %p, ptr %q) {
  store i8 0, ptr %q
  ret void
}
define void @tgt_readonly(ptr readonly captures(none) %p, ptr %q) {
  store i8 0, ptr %q
  ret void
}

; It may go through either.
; expect: incorrect
define void @src_readonly_selected(ptr %p, ptr %q) {
  %c = load i1, ptr @g
  %r = select i1 %c, ptr %p, ptr %q
  store i8 0, ptr %r
  ret void
}
define void @tgt_readonly_selected(ptr readonly captures(none) %p, ptr %q) {
  %c = load i1, ptr @g
  %r = select i1 %c, ptr %p, ptr %q
  store i8 0, ptr %r
  ret void
}

; A callee may write through it.
; expect: incorrect
define void @src_readonly_passed(ptr %p, ptr %q) {
  call void @borrow(ptr %p)
  ret void
}
define void @tgt_readonly_passed(ptr readonly captures(none) %p, ptr %q) {
  call void @borrow(ptr %p)
  ret void
}

; Storing it captures it.
; expect: incorrect
define void @src_captured_by_store(ptr %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
define void @tgt_captured_by_store(ptr readonly captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}

; So may a callee.
; expect: incorrect
define void @src_captured_by_callee(ptr %p, ptr %q) {
  call void @escape(ptr readonly %p)
  ret void
}
define void @tgt_captured_by_callee(ptr readonly captures(none) %p, ptr %q) {
  call void @escape(ptr readonly %p)
  ret void
}

; A comparison leaks its address.
; expect: incorrect
define void @src_captured_by_comparison(ptr %p, ptr %q) {
  %c = icmp ult ptr %p, %q
  store i1 %c, ptr %q
  ret void
}
define void @tgt_captured_by_comparison(ptr readonly captures(none) %p, ptr %q) {
  %c = icmp ult ptr %p, %q
  store i1 %c, ptr %q
  ret void
}

; Returning it captures it.
; expect: incorrect
define ptr @src_captured_by_return(ptr %p) {
  ret ptr %p
}
define ptr @tgt_captured_by_return(ptr captures(none) %p) {
  ret ptr %p
}

; That can be stated.
; expect: proved
define ptr @src_captured_by_return_only(ptr %p) {
  ret ptr %p
}
define ptr @tgt_captured_by_return_only(ptr captures(ret: address, provenance) %p) {
  ret ptr %p
}

; An argument may be null.
; expect: incorrect
define ptr @src_nonnull_argument(ptr %p) {
  ret ptr %p
}
define ptr @tgt_nonnull_argument(ptr nonnull %p) {
  ret ptr %p
}

; It may be misaligned.
; expect: incorrect
define ptr @src_aligned_argument(ptr %p) {
  ret ptr %p
}
define ptr @tgt_aligned_argument(ptr align 2 %p) {
  ret ptr %p
}

; It may point to nothing.
; expect: incorrect
define ptr @src_dereferenceable_argument(ptr %p) {
  ret ptr %p
}
define ptr @tgt_dereferenceable_argument(ptr dereferenceable(1) %p) {
  ret ptr %p
}

; A read through a writeonly argument gives nothing.
; expect: incorrect
define i8 @src_writeonly_read(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_writeonly_read(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; A read at the entry shows the byte to be there.
; expect: proved
define i8 @src_dereferenceable_read(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_dereferenceable_read(ptr dereferenceable(1) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; It does not show it to be writable.
; expect: incorrect
define i8 @src_writable_read(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_writable_read(ptr writable dereferenceable(1) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; Nor is it an initialisation.
; expect: incorrect
define i8 @src_initializes_read(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_initializes_read(ptr initializes((0, 1)) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; A function that may have UB is not speculatable. The pair is wrong, and lies beyond what the checker can
; refute.
; expect: unknown, speculatable
define i8 @src_speculatable_load(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_speculatable_load(ptr  %p) speculatable {
  %v = load i8, ptr %p
  ret i8 %v
}

; A store initialises its bytes.
; expect: proved
define void @src_initializes(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_initializes(ptr initializes((0, 1)) %p) {
  store i8 1, ptr %p
  ret void
}

; It initialises no others.
; expect: incorrect
define void @src_initializes_more(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_initializes_more(ptr initializes((0, 2)) %p) {
  store i8 1, ptr %p
  ret void
}

; The caller may read them.
; expect: incorrect
define void @src_dead_on_return(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_dead_on_return(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}

; A dereferenceable argument may be read-only, so no store may be invented.
; expect: incorrect
define void @src_unwritable_store(ptr noalias  dereferenceable(1) %p) {
  ret void
}
define void @tgt_unwritable_store(ptr noalias  dereferenceable(1) %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; The callee returns, so the function does.
; expect: proved
define void @src_willreturn() {
  call void @returns()
  ret void
}
define void @tgt_willreturn() willreturn nounwind {
  call void @returns()
  ret void
}

; This one may not.
; expect: incorrect
define void @src_may_not_return() {
  call void @unknown() nounwind
  ret void
}
define void @tgt_may_not_return() willreturn nounwind {
  call void @unknown() nounwind
  ret void
}

; This one may unwind.
; expect: incorrect
define void @src_may_unwind() {
  call void @unknown() willreturn
  ret void
}
define void @tgt_may_unwind() willreturn nounwind {
  call void @unknown() willreturn
  ret void
}

; The function does return.
; expect: incorrect
define void @src_noreturn() {
  call void @returns()
  ret void
}
define void @tgt_noreturn() noreturn {
  call void @returns()
  ret void
}

; A callee may call the function again. The pair is wrong, and lies beyond what the checker can refute.
; expect: unknown
define void @src_norecurse() {
  call void @returns()
  ret void
}
define void @tgt_norecurse() norecurse {
  call void @returns()
  ret void
}

; A callee may synchronise.
; expect: incorrect
define void @src_nosync() {
  call void @returns()
  ret void
}
define void @tgt_nosync() nosync {
  call void @returns()
  ret void
}

; A callee may call back into the module.
; expect: incorrect
define void @src_nocallback() {
  call void @unknown()
  ret void
}
define void @tgt_nocallback() {
  call void @unknown() nocallback
  ret void
}

; A new object is a noalias result.
; expect: proved
define ptr @src_fresh_result() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}
define noalias ptr @tgt_fresh_result() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}

; One that has escaped is not.
; expect: incorrect
define ptr @src_shared_result() {
  %p = call ptr @malloc(i64 1)
  call void @escape(ptr %p)
  ret ptr %p
}
define noalias ptr @tgt_shared_result() {
  %p = call ptr @malloc(i64 1)
  call void @escape(ptr %p)
  ret ptr %p
}

; Nor is an unknown pointer.
; expect: incorrect
define ptr @src_unknown_result() {
  %p = call ptr @get()
  ret ptr %p
}
define noalias ptr @tgt_unknown_result() {
  %p = call ptr @get()
  ret ptr %p
}

; The same holds at a call.
; expect: incorrect
define ptr @src_fresh_call_result() {
  %p = call ptr @get()
  ret ptr %p
}
define ptr @tgt_fresh_call_result() {
  %p = call noalias ptr @get()
  ret ptr %p
}

; A result may be null.
; expect: incorrect
define ptr @src_nonnull_call_result() {
  %p = call ptr @get()
  ret ptr %p
}
define ptr @tgt_nonnull_call_result() {
  %p = call nonnull ptr @get()
  ret ptr %p
}

; It may point to nothing.
; expect: incorrect
define ptr @src_dereferenceable_call_result() {
  %p = call ptr @get()
  ret ptr %p
}
define ptr @tgt_dereferenceable_call_result() {
  %p = call dereferenceable(1) ptr @get()
  ret ptr %p
}

; A callee may write its argument.
; expect: incorrect
define void @src_call_made_readonly(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_call_made_readonly(ptr %p) {
  call void @escape(ptr readonly %p)
  ret void
}

; It may keep it.
; expect: incorrect
define void @src_call_made_nocapture(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_call_made_nocapture(ptr %p) {
  call void @escape(ptr captures(none) %p)
  ret void
}

; Dropping a promise is safe.
; expect: proved
define void @src_call_attribute_dropped(ptr %p) {
  call void @escape(ptr readonly %p)
  ret void
}
define void @tgt_call_attribute_dropped(ptr %p) {
  call void @escape(ptr %p)
  ret void
}

; The memory may be read-only.
; expect: incorrect
define void @src_call_made_writable(ptr dereferenceable(1) %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_call_made_writable(ptr dereferenceable(1) %p) {
  call void @escape(ptr writable dereferenceable(1) %p)
  ret void
}

; The caller may read what the callee wrote.
; expect: incorrect
define void @src_call_made_dead(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_call_made_dead(ptr %p) {
  call void @escape(ptr dead_on_return %p)
  ret void
}

; The callee may read first.
; expect: incorrect
define void @src_call_made_initializing(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_call_made_initializing(ptr %p) {
  call void @escape(ptr initializes((0, 1)) %p)
  ret void
}

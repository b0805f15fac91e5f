; Calls that write nothing.

@g = global i32 0
declare void @unknown()
declare void @escape(ptr)
declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn
declare i8 @reads() memory(read) nounwind willreturn
declare i8 @pure(i8) memory(none) nounwind willreturn
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare i8 @may_spin(i8) memory(none) nounwind
declare i8 @may_throw(i8) memory(none) willreturn
declare i8 @total(i8) memory(none) nounwind willreturn speculatable

; Equal calls give equal results.
; expect: proved
define i8 @src_merged(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_merged(i8 noundef %x) {
  ret i8 0
}

; Others need not.
; expect: incorrect
define i8 @src_other_argument(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 0)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_other_argument(i8 noundef %x) {
  ret i8 0
}

; A reading call sees the same memory twice.
; expect: proved
define i8 @src_reads_merged(ptr %p) {
  %a = call i8 @reads()
  %b = call i8 @reads()
  ret i8 %b
}
define i8 @tgt_reads_merged(ptr %p) {
  %a = call i8 @reads()
  %b = call i8 @reads()
  ret i8 %a
}

; Not across a store.
; expect: incorrect
define i8 @src_across_store(ptr %p) {
  %a = call i8 @reads()
  store i8 1, ptr %p
  %b = call i8 @reads()
  ret i8 %b
}
define i8 @tgt_across_store(ptr %p) {
  %a = call i8 @reads()
  store i8 1, ptr %p
  %b = call i8 @reads()
  ret i8 %a
}

; Nor across a call.
; expect: incorrect
define i8 @src_across_call(ptr %p) {
  %a = call i8 @reads()
  call void @unknown()
  %b = call i8 @reads()
  ret i8 %b
}
define i8 @tgt_across_call(ptr %p) {
  %a = call i8 @reads()
  call void @unknown()
  %b = call i8 @reads()
  ret i8 %a
}

; Nor across a write to memory that only callees see.
; expect: incorrect
define i8 @src_across_hidden_write(ptr %p) {
  %a = call i8 @reads()
  call void @unknown() memory(inaccessiblemem: readwrite)
  %b = call i8 @reads()
  ret i8 %b
}
define i8 @tgt_across_hidden_write(ptr %p) {
  %a = call i8 @reads()
  call void @unknown() memory(inaccessiblemem: readwrite)
  %b = call i8 @reads()
  ret i8 %a
}

; Nor across a store to an escaped local.
; expect: incorrect
define i8 @src_across_escaped_store(ptr %p) {
  %l = alloca i8
  call void @escape(ptr %l)
  %a = call i8 @reads()
  store i8 1, ptr %l
  %b = call i8 @reads()
  ret i8 %b
}
define i8 @tgt_across_escaped_store(ptr %p) {
  %l = alloca i8
  call void @escape(ptr %l)
  %a = call i8 @reads()
  store i8 1, ptr %l
  %b = call i8 @reads()
  ret i8 %a
}

; A private local is out of its sight.
; expect: proved
define i8 @src_across_private_store(ptr %p) {
  %a = call i8 @reads()
  %l = alloca i8
  store i8 1, ptr %l
  %b = call i8 @reads()
  ret i8 %b
}
define i8 @tgt_across_private_store(ptr %p) {
  %a = call i8 @reads()
  %l = alloca i8
  store i8 1, ptr %l
  %b = call i8 @reads()
  ret i8 %a
}

; A call that reads its argument sees a store through it.
; expect: incorrect
define i8 @src_argument_changed() {
  %l = alloca i8
  store i8 1, ptr %l
  %a = call i8 @peek(ptr %l)
  store i8 2, ptr %l
  %b = call i8 @peek(ptr %l)
  ret i8 %b
}
define i8 @tgt_argument_changed() {
  %l = alloca i8
  store i8 1, ptr %l
  %a = call i8 @peek(ptr %l)
  store i8 2, ptr %l
  %b = call i8 @peek(ptr %l)
  ret i8 %a
}

; It does not see one elsewhere.
; expect: proved
define i8 @src_argument_unchanged() {
  %l = alloca i8
  store i8 1, ptr %l
  %a = call i8 @peek(ptr %l)
  store i8 2, ptr @g
  %b = call i8 @peek(ptr %l)
  ret i8 %b
}
define i8 @tgt_argument_unchanged() {
  %l = alloca i8
  store i8 1, ptr %l
  %a = call i8 @peek(ptr %l)
  store i8 2, ptr @g
  %b = call i8 @peek(ptr %l)
  ret i8 %a
}

; It may not follow a free of its argument.
; expect: incorrect
define i8 @src_after_free(ptr %p) {
  %a = call i8 @peek(ptr %p)
  call void @free(ptr %p)
  ret i8 %a
}
define i8 @tgt_after_free(ptr %p) {
  call void @free(ptr %p)
  %a = call i8 @peek(ptr %p)
  ret i8 %a
}

; Nor the end of its lifetime.
; expect: incorrect
define i8 @src_after_lifetime() {
  %p = alloca i8
  call void @llvm.lifetime.start(ptr %p)
  store i8 1, ptr %p
  %a = call i8 @peek(ptr %p)
  call void @llvm.lifetime.end(ptr %p)
  ret i8 %a
}
define i8 @tgt_after_lifetime() {
  %p = alloca i8
  call void @llvm.lifetime.start(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end(ptr %p)
  %a = call i8 @peek(ptr %p)
  ret i8 %a
}

; An unused call that returns may go.
; expect: proved
define void @src_unused(i8 %x) {
  %a = call i8 @pure(i8 %x)
  ret void
}
define void @tgt_unused(i8 %x) {
  ret void
}

; One that may spin may not.
; expect: incorrect
define void @src_unused_spinning(i8 %x) {
  %a = call i8 @may_spin(i8 %x)
  ret void
}
define void @tgt_unused_spinning(i8 %x) {
  ret void
}

; Nor one that may throw.
; expect: incorrect
define void @src_unused_throwing(i8 %x) {
  %a = call i8 @may_throw(i8 %x)
  ret void
}
define void @tgt_unused_throwing(i8 %x) {
  ret void
}

; A pure call may have UB.
; expect: incorrect
define void @src_invented(i8 %x) {
  ret void
}
define void @tgt_invented(i8 %x) {
  %a = call i8 @pure(i8 %x)
  ret void
}

; A speculatable one has none.
; expect: proved
define void @src_speculated(i8 %x) {
  ret void
}
define void @tgt_speculated(i8 %x) {
  %a = call i8 @total(i8 %x)
  ret void
}

; Unless its call site says noundef.
; expect: incorrect
define void @src_speculated_noundef(i8 %x) {
  ret void
}
define void @tgt_speculated_noundef(i8 %x) {
  %a = call i8 @total(i8 noundef %x)
  ret void
}

; A pure call may not rise above one that may exit.
; expect: incorrect
define i8 @src_hoisted_above_exit(i8 %x) {
  call void @unknown()
  %a = call i8 @pure(i8 %x)
  ret i8 %a
}
define i8 @tgt_hoisted_above_exit(i8 %x) {
  %a = call i8 @pure(i8 %x)
  call void @unknown()
  ret i8 %a
}

; It may sink below it.
; expect: proved
define i8 @src_sunk_below_exit(i8 %x) {
  %a = call i8 @pure(i8 %x)
  call void @unknown()
  ret i8 %a
}
define i8 @tgt_sunk_below_exit(i8 %x) {
  call void @unknown()
  %a = call i8 @pure(i8 %x)
  ret i8 %a
}

; Not if it may spin.
; expect: incorrect
define i8 @src_spinning_sunk(i8 %x) {
  %a = call i8 @may_spin(i8 %x)
  call void @unknown()
  ret i8 %a
}
define i8 @tgt_spinning_sunk(i8 %x) {
  call void @unknown()
  %a = call i8 @may_spin(i8 %x)
  ret i8 %a
}

; A store stays before a call that may throw.
; expect: incorrect
define void @src_throwing_crosses_store() {
  store i8 1, ptr @g
  %a = call i8 @may_throw(i8 0)
  ret void
}
define void @tgt_throwing_crosses_store() {
  %a = call i8 @may_throw(i8 0)
  store i8 1, ptr @g
  ret void
}

; Spinning and throwing keep their order.
; expect: incorrect
define void @src_spin_and_throw_swapped() {
  %a = call i8 @may_spin(i8 0)
  %b = call i8 @may_throw(i8 0)
  ret void
}
define void @tgt_spin_and_throw_swapped() {
  %b = call i8 @may_throw(i8 0)
  %a = call i8 @may_spin(i8 0)
  ret void
}

; An argument may not become poison.
; expect: incorrect
define i8 @src_argument_made_poison(i8 %x) {
  %y = add i8 %x, 1
  %a = call i8 @pure(i8 %y)
  ret i8 %a
}
define i8 @tgt_argument_made_poison(i8 %x) {
  %y = add nsw i8 %x, 1
  %a = call i8 @pure(i8 %y)
  ret i8 %a
}

; It may stop being poison.
; expect: proved
define i8 @src_argument_refined(i8 %x) {
  %y = add nsw i8 %x, 1
  %a = call i8 @pure(i8 %y)
  ret i8 %a
}
define i8 @tgt_argument_refined(i8 %x) {
  %y = add i8 %x, 1
  %a = call i8 @pure(i8 %y)
  ret i8 %a
}

; Nor may it become an equal pointer to another object.
; expect: incorrect
define i8 @src_argument_of_other_object(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  %a = call i8 @peek(ptr %p)
  ret i8 %a
}
define i8 @tgt_argument_of_other_object(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  %a = call i8 @peek(ptr %q)
  ret i8 %a
}

declare i8 @only_speculatable(i8) memory(none) speculatable

; A speculatable callee does nothing but compute its result, so it returns.
; expect: proved
define i8 @src_speculatable_returns(i1 %c, i8 %x) {
entry:
  br i1 %c, label %then, label %else
then:
  %r = call i8 @only_speculatable(i8 %x)
  ret i8 %r
else:
  ret i8 0
}
define i8 @tgt_speculatable_returns(i1 %c, i8 %x) {
  %r = call i8 @only_speculatable(i8 %x)
  %s = select i1 %c, i8 %r, i8 0
  ret i8 %s
}

@first_type = external constant ptr
@second_type = external constant ptr

; The two may have one address, and each call still has its own partner.
; expect: proved
define i32 @src_types_at_one_address() {
  %a = call i32 @llvm.eh.typeid.for.p0(ptr @first_type)
  %b = call i32 @llvm.eh.typeid.for.p0(ptr @second_type)
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_types_at_one_address() {
  %a = call i32 @llvm.eh.typeid.for.p0(ptr nonnull @first_type)
  %b = call i32 @llvm.eh.typeid.for.p0(ptr nonnull @second_type)
  %r = sub i32 %a, %b
  ret i32 %r
}

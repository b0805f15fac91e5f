; What the target promises of an argument holds for its copies, and for runs that never return.

@g = global i8 0
@slot = global ptr null
declare void @unknown()
declare void @look(ptr captures(address))
declare void @borrow(ptr captures(none))
declare ptr @pass(ptr)
declare ptr @find(ptr) memory(none) nounwind willreturn
declare i16 @hash(ptr) memory(none) nounwind willreturn

; The callee learns the address.
; expect: incorrect
define void @src_address_to_callee(ptr %p) {
  call void @look(ptr %p)
  ret void
}
define void @tgt_address_to_callee(ptr captures(none) %p) {
  call void @look(ptr %p)
  ret void
}

; It learns no more.
; expect: proved
define void @src_address_allowed(ptr %p) {
  call void @look(ptr %p)
  ret void
}
define void @tgt_address_allowed(ptr captures(address) %p) {
  call void @look(ptr %p)
  ret void
}

; A pure callee may tell it.
; expect: incorrect
define i16 @src_address_hashed(ptr %p) {
  %r = call i16 @hash(ptr %p)
  ret i16 %r
}
define i16 @tgt_address_hashed(ptr captures(none) %p) {
  %r = call i16 @hash(ptr %p)
  ret i16 %r
}

; A volatile access shows it.
; expect: incorrect
define void @src_address_to_device(ptr %p) {
  store volatile i8 0, ptr %p
  ret void
}
define void @tgt_address_to_device(ptr captures(none) %p) {
  store volatile i8 0, ptr %p
  ret void
}

; A store captures more than the address.
; expect: incorrect
define void @src_provenance_stored(ptr %p) {
  store ptr %p, ptr @slot
  ret void
}
define void @tgt_provenance_stored(ptr captures(address) %p) {
  store ptr %p, ptr @slot
  ret void
}

; A test for null tells only that.
; expect: proved
define i1 @src_null_test(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_null_test(ptr captures(address_is_null) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; An offset within the object is null only if the argument is.
; expect: proved
define i1 @src_inner_null_test(ptr %p, i64 %n) {
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  ret i1 %c
}
define i1 @tgt_inner_null_test(ptr captures(address_is_null) %p, i64 %n) {
  %q = getelementptr inbounds i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  ret i1 %c
}

; Any other offset may be the address, negated.
; expect: incorrect
define i1 @src_offset_of_object_or_null(ptr dereferenceable_or_null(1) %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  ret i1 %c
}
define i1 @tgt_offset_of_object_or_null(ptr dereferenceable_or_null(1) captures(none) %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  ret i1 %c
}

; Another comparison tells more.
; expect: incorrect
define i1 @src_other_test(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}
define i1 @tgt_other_test(ptr captures(address_is_null) %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

; It does tell that.
; expect: incorrect
define i1 @src_null_test_denied(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_null_test_denied(ptr captures(none) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; ptrtoaddr tells all of it.
; expect: incorrect
define i64 @src_address_taken(ptr %p) {
  %a = ptrtoaddr ptr %p to i64
  ret i64 %a
}
define i64 @tgt_address_taken(ptr captures(none) %p) {
  %a = ptrtoaddr ptr %p to i64
  ret i64 %a
}

; A callee may free through a copy.
; expect: incorrect
define void @src_freed_by_later_callee(ptr %p) {
  store ptr %p, ptr @slot
  call void @unknown()
  ret void
}
define void @tgt_freed_by_later_callee(ptr nofree %p) {
  store ptr %p, ptr @slot
  call void @unknown()
  ret void
}

; The caller may read what is written.
; expect: incorrect
define void @src_dead_on_return(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_dead_on_return(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}

; The sum may be poison although no argument is.
; expect: incorrect
define i8 @src_makes_poison(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}
define i8 @tgt_makes_poison(i8 %x) nocreateundeforpoison {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

; A callee may keep a pointer as well as return it.
; expect: incorrect
define ptr @src_only_by_result(ptr %p) {
  %r = call ptr @pass(ptr %p)
  ret ptr %r
}
define ptr @tgt_only_by_result(ptr %p) {
  %r = call ptr @pass(ptr captures(ret: address, provenance) %p)
  ret ptr %r
}

; It is captured although the function never returns.
; expect: incorrect
define void @src_captured_before_exit(ptr %p) {
  store ptr %p, ptr @slot
  call void @unknown() noreturn nounwind
  unreachable
}
define void @tgt_captured_before_exit(ptr captures(none) %p) {
  store ptr %p, ptr @slot
  call void @unknown() noreturn nounwind
  unreachable
}

; A later callee may write through the copy.
; expect: incorrect
define void @src_written_by_later_callee(ptr %p) {
  store ptr %p, ptr @slot
  call void @unknown()
  ret void
}
define void @tgt_written_by_later_callee(ptr readonly %p) {
  store ptr %p, ptr @slot
  call void @unknown()
  ret void
}

; Or read through it, which is an access to argument memory.
; expect: incorrect
define void @src_read_by_later_callee(ptr %p) {
  store ptr %p, ptr @slot
  call void @unknown()
  ret void
}
define void @tgt_read_by_later_callee(ptr %p) memory(readwrite, argmem: none) {
  store ptr %p, ptr @slot
  call void @unknown()
  ret void
}

; A callee may give it back.
; expect: incorrect
define void @src_written_through_result(ptr %p) {
  %q = call ptr @find(ptr %p)
  store i8 1, ptr %q
  ret void
}
define void @tgt_written_through_result(ptr readonly %p) {
  %q = call ptr @find(ptr %p)
  store i8 1, ptr %q
  ret void
}

; So may an integer.
; expect: unknown, copies
define void @src_written_through_integer(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i8 1, ptr %q
  ret void
}
define void @tgt_written_through_integer(ptr %p) memory(readwrite, argmem: none) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  store i8 1, ptr %q
  ret void
}

; A captured argument is no excuse for touching a global.
; expect: incorrect
define i64 @src_global_after_capture(ptr %p) {
  %i = ptrtoint ptr %p to i64
  store i8 1, ptr @g
  ret i64 %i
}
define i64 @tgt_global_after_capture(ptr %p) memory(argmem: readwrite) {
  %i = ptrtoint ptr %p to i64
  store i8 1, ptr @g
  ret i64 %i
}

; Nor is it where both sides have the attribute.
; expect: incorrect
define i64 @src_global_added(ptr %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
define i64 @tgt_global_added(ptr %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  %v = load i8, ptr @g
  ret i64 %i
}

; nofree is a claim even without nosync.
; expect: incorrect
define void @src_nofree_call() {
  call void @unknown()
  ret void
}
define void @tgt_nofree_call() {
  call void @unknown() nofree
  ret void
}

; An acquire synchronises.
; expect: incorrect
define i8 @src_nosync_acquire(ptr %p) {
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
}
define i8 @tgt_nosync_acquire(ptr %p) nosync {
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
}

; A monotonic access does not.
; expect: proved
define i8 @src_nosync_relaxed(ptr %p) {
  %v = load atomic i8, ptr %p monotonic, align 1
  ret i8 %v
}
define i8 @tgt_nosync_relaxed(ptr %p) nosync {
  %v = load atomic i8, ptr %p monotonic, align 1
  ret i8 %v
}

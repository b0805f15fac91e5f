; The target promises more of a parameter, and only the uses of that parameter tell whether it may.

declare void @keep(ptr)
declare void @look(ptr readonly captures(none))
declare void @overwrite(ptr writeonly captures(none)) nofree nosync
declare void @note_address(ptr readnone captures(address))
declare void @note_null(ptr readnone captures(address_is_null))
declare void @keep_to_read(ptr readnone captures(address, read_provenance))
declare ptr @identity(ptr captures(ret: address, provenance)) memory(none) nounwind willreturn
declare void @take_copy(ptr byval(i8) readnone captures(none))
declare void @free(ptr allocptr captures(none)) allockind("free") "alloc-family"="malloc"
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

; expect: proved
define void @src_walked(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %v = load i8, ptr %at
  store i8 %v, ptr %q
  %next = getelementptr i8, ptr %at, i64 1
  %end = icmp eq i8 %v, 0
  br i1 %end, label %done, label %loop
done:
  ret void
}
define void @tgt_walked(ptr readonly captures(none) %p, ptr writeonly captures(none) %q) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %v = load i8, ptr %at
  store i8 %v, ptr %q
  %next = getelementptr i8, ptr %at, i64 1
  %end = icmp eq i8 %v, 0
  br i1 %end, label %done, label %loop
done:
  ret void
}

; expect: proved
define void @src_lent(ptr %p, ptr %q) {
  call void @look(ptr %p)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false)
  ret void
}
define void @tgt_lent(ptr readonly captures(none) %p, ptr writeonly captures(none) %q) {
  call void @look(ptr %p)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false)
  ret void
}

; expect: proved
define i1 @src_tested_for_null(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_tested_for_null(ptr readnone captures(address_is_null) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; expect: proved
define ptr @src_returned(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  ret ptr %q
}
define ptr @tgt_returned(ptr readnone captures(ret: address, provenance) %p) {
  %q = getelementptr i8, ptr %p, i64 1
  ret ptr %q
}

; expect: incorrect
define void @src_written_through_select(ptr %p, ptr %q, i1 %c) {
  %r = select i1 %c, ptr %q, ptr %p
  store i8 0, ptr %r
  ret void
}
define void @tgt_written_through_select(ptr readonly %p, ptr %q, i1 %c) {
  %r = select i1 %c, ptr %q, ptr %p
  store i8 0, ptr %r
  ret void
}

; expect: incorrect
define void @src_written_in_second_pass(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %q, %entry ], [ %p, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  store i8 0, ptr %at
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @tgt_written_in_second_pass(ptr readonly %p, ptr %q) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %q, %entry ], [ %p, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  store i8 0, ptr %at
  br i1 %again, label %loop, label %done
done:
  ret void
}

; expect: incorrect
define void @src_written_through_freeze(ptr %p) {
  %q = freeze ptr %p
  store i8 0, ptr %q
  ret void
}
define void @tgt_written_through_freeze(ptr readonly %p) {
  %q = freeze ptr %p
  store i8 0, ptr %q
  ret void
}

; expect: incorrect
define void @src_written_through_slot(ptr %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  store i8 0, ptr %q
  ret void
}
define void @tgt_written_through_slot(ptr readonly %p) {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  store i8 0, ptr %q
  ret void
}

; expect: incorrect
define void @src_written_through_lane(ptr %p) {
  %both = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 1>
  %q = extractelement <2 x ptr> %both, i32 1
  store i8 0, ptr %q
  ret void
}
define void @tgt_written_through_lane(ptr readonly %p) {
  %both = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 1>
  %q = extractelement <2 x ptr> %both, i32 1
  store i8 0, ptr %q
  ret void
}

; expect: incorrect
define void @src_written_through_mask(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -2)
  store i8 0, ptr %q
  ret void
}
define void @tgt_written_through_mask(ptr readonly %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -2)
  store i8 0, ptr %q
  ret void
}

; expect: incorrect
define void @src_written_through_result(ptr %p) {
  %q = call ptr @identity(ptr %p)
  store i8 0, ptr %q
  ret void
}
define void @tgt_written_through_result(ptr readonly %p) {
  %q = call ptr @identity(ptr %p)
  store i8 0, ptr %q
  ret void
}

; expect: incorrect
define void @src_written_by_exchange(ptr %p) {
  %old = atomicrmw xchg ptr %p, i8 0 monotonic
  ret void
}
define void @tgt_written_by_exchange(ptr readonly %p) {
  %old = atomicrmw xchg ptr %p, i8 0 monotonic
  ret void
}

; expect: incorrect
define void @src_written_by_callee(ptr %p) {
  call void @overwrite(ptr %p)
  ret void
}
define void @tgt_written_by_callee(ptr readonly %p) {
  call void @overwrite(ptr %p)
  ret void
}

; expect: incorrect
define void @src_written_by_copy(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}
define void @tgt_written_by_copy(ptr readonly %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; expect: incorrect
define void @src_freed(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed(ptr readonly %p) {
  call void @free(ptr %p)
  ret void
}

; expect: incorrect
define i8 @src_read(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_read(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: incorrect
define void @src_read_by_copy(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}
define void @tgt_read_by_copy(ptr writeonly %p) {
  %q = getelementptr i8, ptr %p, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; expect: incorrect
define void @src_read_for_byval(ptr %p) {
  call void @take_copy(ptr byval(i8) %p)
  ret void
}
define void @tgt_read_for_byval(ptr readnone %p) {
  call void @take_copy(ptr byval(i8) %p)
  ret void
}

; expect: incorrect
define void @src_stored_in_itself(ptr %p) {
  store ptr %p, ptr %p
  ret void
}
define void @tgt_stored_in_itself(ptr captures(none) %p) {
  store ptr %p, ptr %p
  ret void
}

; expect: incorrect
define void @src_kept_by_callee(ptr %p) {
  call void @keep(ptr %p)
  ret void
}
define void @tgt_kept_by_callee(ptr captures(address) %p) {
  call void @keep(ptr %p)
  ret void
}

; expect: incorrect
define void @src_kept_to_read(ptr %p) {
  call void @keep_to_read(ptr %p)
  ret void
}
define void @tgt_kept_to_read(ptr captures(address) %p) {
  call void @keep_to_read(ptr %p)
  ret void
}

; expect: incorrect
define void @src_address_given_to_callee(ptr %p) {
  call void @note_address(ptr %p)
  ret void
}
define void @tgt_address_given_to_callee(ptr captures(address_is_null) %p) {
  call void @note_address(ptr %p)
  ret void
}

; expect: incorrect
define i1 @src_offset_tested_for_null(ptr %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  ret i1 %c
}
define i1 @tgt_offset_tested_for_null(ptr captures(address_is_null) %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %q, null
  ret i1 %c
}

; expect: unknown
define void @src_offset_tested_by_callee(ptr %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  call void @note_null(ptr %q)
  ret void
}
define void @tgt_offset_tested_by_callee(ptr captures(address_is_null) %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  call void @note_null(ptr %q)
  ret void
}

; expect: incorrect
define i1 @src_sign_tested(ptr %p) {
  %c = icmp slt ptr %p, null
  ret i1 %c
}
define i1 @tgt_sign_tested(ptr captures(address_is_null) %p) {
  %c = icmp slt ptr %p, null
  ret i1 %c
}

; expect: incorrect
define i1 @src_null_test_is_a_capture(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_null_test_is_a_capture(ptr captures(none) %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; expect: incorrect
define ptr @src_provenance_returned(ptr %p) {
  ret ptr %p
}
define ptr @tgt_provenance_returned(ptr captures(address) %p) {
  ret ptr %p
}

; expect: incorrect
define i64 @src_address_returned(ptr %p) {
  %n = ptrtoint ptr %p to i64
  ret i64 %n
}
define i64 @tgt_address_returned(ptr captures(none) %p) {
  %n = ptrtoint ptr %p to i64
  ret i64 %n
}

; expect: incorrect
define void @src_only_one_is_kept(ptr %p, ptr %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %q
  ret void
}
define void @tgt_only_one_is_kept(ptr readonly %p, ptr readonly %q) {
  %v = load i8, ptr %p
  store i8 %v, ptr %q
  ret void
}

; expect: incorrect
define i1 @src_other_attribute_comes_along(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_other_attribute_comes_along(ptr nonnull readnone %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; expect: incorrect
define void @src_equal_pointer_gains_readonly(ptr noundef %p, ptr noundef %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %p
  store i8 1, ptr %q
  ret void
else:
  ret void
}
define void @tgt_equal_pointer_gains_readonly(ptr noundef readonly %p, ptr noundef %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %p
  store i8 1, ptr %p
  ret void
else:
  ret void
}

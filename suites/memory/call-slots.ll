; A callee fills the destination of a copy in the place of a temporary.
; flags: --llvm-version=22

@g = global [16 x i8] zeroinitializer, align 8
declare void @fill(ptr, i32)
declare void @fill_from(ptr, ptr)
declare void @escape(ptr)
declare void @use(ptr captures(none))

; expect: proved, undef may be dropped
define void @src_result(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind memory(argmem: write)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_result(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind memory(argmem: write)
  ret void
}

; expect: proved
define void @src_result_of_any_callee(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_result_of_any_callee(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind
  ret void
}

; expect: proved
define void @src_dead_on_unwind(ptr noalias dead_on_unwind writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_dead_on_unwind(ptr noalias dead_on_unwind writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k)
  ret void
}

; expect: proved
define void @src_local(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  call void @use(ptr %out)
  ret void
}
define void @tgt_local(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k)
  call void @use(ptr %out)
  ret void
}

; The callee cannot reach the other field.
; expect: proved
define void @src_field_of_local(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %whole = alloca [24 x i8], align 8
  store i64 5, ptr %whole
  %out = getelementptr i8, ptr %whole, i64 8
  call void @fill(ptr captures(none) %temporary, i32 %k)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  call void @use(ptr %whole)
  ret void
}
define void @tgt_field_of_local(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %whole = alloca [24 x i8], align 8
  store i64 5, ptr %whole
  %out = getelementptr i8, ptr %whole, i64 8
  call void @fill(ptr captures(none) %out, i32 %k)
  call void @use(ptr %whole)
  ret void
}

; The copy shows that the destination can be written.
; expect: proved
define void @src_callee_returns(ptr align 8 noundef %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind willreturn nosync memory(argmem: readwrite)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_callee_returns(ptr align 8 noundef %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind willreturn nosync memory(argmem: readwrite)
  ret void
}

; expect: unknown, temporary
define void @src_seen_on_unwinding(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) memory(argmem: write)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_seen_on_unwinding(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) memory(argmem: write)
  ret void
}

; expect: unknown, temporary
define void @src_not_writable(ptr noalias dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind memory(argmem: write)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_not_writable(ptr noalias dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind memory(argmem: write)
  ret void
}

; expect: unknown, temporary
define void @src_too_small(ptr noalias writable dereferenceable(8) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind memory(argmem: write)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_too_small(ptr noalias writable dereferenceable(8) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind memory(argmem: write)
  ret void
}

; expect: unknown, temporary
define void @src_less_aligned(ptr noalias writable dereferenceable(16) align 4 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind memory(argmem: write)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_less_aligned(ptr noalias writable dereferenceable(16) align 4 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind memory(argmem: write)
  ret void
}

; expect: unknown, temporary
define void @src_less_aligned_local(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 4
  call void @fill(ptr captures(none) %temporary, i32 %k)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  call void @use(ptr %out)
  ret void
}
define void @tgt_less_aligned_local(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 4
  call void @fill(ptr captures(none) %out, i32 %k)
  call void @use(ptr %out)
  ret void
}

; expect: incorrect
define void @src_shared_destination(ptr writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_shared_destination(ptr writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind
  ret void
}

; expect: incorrect
define void @src_escaped_destination(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  call void @escape(ptr %out)
  call void @fill(ptr captures(none) %temporary, i32 %k)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  call void @use(ptr %out)
  ret void
}
define void @tgt_escaped_destination(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  call void @escape(ptr %out)
  call void @fill(ptr captures(none) %out, i32 %k)
  call void @use(ptr %out)
  ret void
}

; expect: unknown, temporary
define void @src_destination_given_too(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill_from(ptr captures(none) %temporary, ptr readonly captures(none) %out) nounwind memory(argmem: readwrite)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_destination_given_too(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill_from(ptr captures(none) %out, ptr readonly captures(none) %out) nounwind memory(argmem: readwrite)
  ret void
}

; expect: unknown, temporary
define void @src_other_argument_may_alias(ptr writable dereferenceable(16) align 8 %out, ptr %from, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill_from(ptr captures(none) %temporary, ptr %from) nounwind memory(argmem: readwrite)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_other_argument_may_alias(ptr writable dereferenceable(16) align 8 %out, ptr %from, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill_from(ptr captures(none) %out, ptr %from) nounwind memory(argmem: readwrite)
  ret void
}

; expect: incorrect
define void @src_destination_in_other_argument(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  %box = alloca ptr
  store ptr %out, ptr %box
  call void @fill_from(ptr captures(none) %temporary, ptr readonly captures(none) %box)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  call void @use(ptr %out)
  ret void
}
define void @tgt_destination_in_other_argument(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  %box = alloca ptr
  store ptr %out, ptr %box
  call void @fill_from(ptr captures(none) %out, ptr readonly captures(none) %box)
  call void @use(ptr %out)
  ret void
}

; expect: unknown
define void @src_captured(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  call void @fill(ptr %temporary, i32 %k)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  call void @use(ptr %out)
  ret void
}
define void @tgt_captured(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  call void @fill(ptr %out, i32 %k)
  call void @use(ptr %out)
  ret void
}

; expect: unknown
define void @src_address_captured(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(address) %temporary, i32 %k) nounwind
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_address_captured(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(address) %out, i32 %k) nounwind
  ret void
}

; expect: incorrect
define void @src_was_not_undef(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  store i64 1, ptr %temporary
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_was_not_undef(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  store i64 1, ptr %temporary
  call void @fill(ptr captures(none) %out, i32 %k) nounwind
  ret void
}

; expect: incorrect
define void @src_part_copied(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 8, i1 false)
  ret void
}
define void @tgt_part_copied(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind
  ret void
}

; expect: incorrect
define void @src_other_argument_changed(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_other_argument_changed(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 0) nounwind
  ret void
}

; expect: incorrect
define void @src_read_in_between(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind
  %old = load i8, ptr %out
  store i8 %old, ptr @g
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_read_in_between(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind
  %old = load i8, ptr %out
  store i8 %old, ptr @g
  ret void
}

; expect: incorrect
define void @src_written_in_between(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind
  store i8 1, ptr %out
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_written_in_between(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @fill(ptr captures(none) %out, i32 %k) nounwind
  store i8 1, ptr %out
  ret void
}

; The callee need not write them all, and they were zeros.
; expect: incorrect
define void @src_old_bytes_kept(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @llvm.memset.p0.i64(ptr %temporary, i8 0, i64 16, i1 false)
  call void @fill(ptr captures(none) %temporary, i32 %k) nounwind memory(argmem: write)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  ret void
}
define void @tgt_old_bytes_kept(ptr noalias writable dereferenceable(16) align 8 %out, i32 %k) {
  %temporary = alloca [16 x i8], align 8
  call void @llvm.memset.p0.i64(ptr %temporary, i8 0, i64 16, i1 false)
  call void @fill(ptr captures(none) %out, i32 %k) nounwind memory(argmem: write)
  ret void
}

; expect: incorrect
define void @src_dead_destination(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  call void @llvm.lifetime.end.p0(ptr %out)
  call void @fill(ptr captures(none) %temporary, i32 %k)
  call void @llvm.lifetime.start.p0(ptr %out)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  call void @use(ptr %out)
  ret void
}
define void @tgt_dead_destination(i32 %k) {
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  call void @llvm.lifetime.end.p0(ptr %out)
  call void @fill(ptr captures(none) %out, i32 %k)
  call void @llvm.lifetime.start.p0(ptr %out)
  call void @use(ptr %out)
  ret void
}

; expect: proved
define void @src_in_loop(i32 noundef %n) {
entry:
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  br label %head
head:
  %k = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @llvm.lifetime.start.p0(ptr %temporary)
  call void @fill(ptr captures(none) %temporary, i32 %k)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %temporary, i64 16, i1 false)
  call void @llvm.lifetime.end.p0(ptr %temporary)
  call void @use(ptr %out)
  %next = add i32 %k, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_in_loop(i32 noundef %n) {
entry:
  %temporary = alloca [16 x i8], align 8
  %out = alloca [16 x i8], align 8
  br label %head
head:
  %k = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @llvm.lifetime.start.p0(ptr %temporary)
  call void @fill(ptr captures(none) %out, i32 %k)
  call void @llvm.lifetime.end.p0(ptr %temporary)
  call void @use(ptr %out)
  %next = add i32 %k, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

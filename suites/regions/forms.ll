; Wrong rewrites next to the loads, stores and markers that are removed before regions are compared.

@g = global i32 0
@h = global i32 0
declare void @unknown()
declare void @escape(ptr)
declare void @borrow(ptr captures(none))
declare ptr @identity(ptr captures(ret: address, provenance)) memory(none) nounwind willreturn
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare void @take(i32 range(i32 0, 100))
declare void @free(ptr) allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) nounwind willreturn

; The second address may be poison.
; expect: incorrect
define i32 @src_load_gains_nuw(ptr %p, i64 %i) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  %a = getelementptr i8, ptr %p, i64 %i
  store i32 1, ptr %a
  ret i32 1
}
define i32 @tgt_load_gains_nuw(ptr %p, i64 %i) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  %a = getelementptr i8, ptr %p, i64 %i
  store i32 1, ptr %a
  %b = getelementptr nuw i8, ptr %p, i64 %i
  %v = load i32, ptr %b
  ret i32 %v
}

; expect: incorrect
define i32 @src_index_gains_nsw(ptr %p, i8 %i) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  %j = add i8 %i, 1
  %a = getelementptr i32, ptr %p, i8 %j
  store i32 1, ptr %a
  ret i32 1
}
define i32 @tgt_index_gains_nsw(ptr %p, i8 %i) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  %j = add i8 %i, 1
  %a = getelementptr i32, ptr %p, i8 %j
  store i32 1, ptr %a
  %k = add nsw i8 %i, 1
  %b = getelementptr i32, ptr %p, i8 %k
  %v = load i32, ptr %b
  ret i32 %v
}

; expect: incorrect
define i32 @src_address_leaves_object(ptr %p) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  ret i32 1
}
define i32 @tgt_address_leaves_object(ptr %p) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  %a = getelementptr inbounds i8, ptr %p, i64 4096
  %b = getelementptr i8, ptr %a, i64 -4096
  %v = load i32, ptr %b
  ret i32 %v
}

; expect: incorrect
define i32 @src_first_step_leaves_object(ptr %p) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  %a = getelementptr i8, ptr %p, i64 4096
  store i32 1, ptr %a
  ret i32 1
}
define i32 @tgt_first_step_leaves_object(ptr %p) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  %a = getelementptr i8, ptr %p, i64 4096
  store i32 1, ptr %a
  %b = getelementptr inbounds i8, ptr %p, i64 4096
  %v = load i32, ptr %b
  ret i32 %v
}

; Each use of the index picks anew.
; expect: incorrect
define i32 @src_undef_indices_cancel(ptr %p, i64 %i) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  %z = and i64 %i, 0
  %a = getelementptr i8, ptr %p, i64 %z
  store i32 1, ptr %a
  ret i32 1
}
define i32 @tgt_undef_indices_cancel(ptr %p, i64 %i) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  %z = and i64 %i, 0
  %a = getelementptr i8, ptr %p, i64 %z
  store i32 1, ptr %a
  %v = load i32, ptr %a, align 8
  ret i32 %v
}

; The two may overlap, and then the load is not 1.
; expect: incorrect
define i32 @src_tag_skips_store(ptr %p, ptr %q) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  store float 2.0, ptr %q, !tbaa !4
  ret i32 1
}
define i32 @tgt_tag_skips_store(ptr %p, ptr %q) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  store float 2.0, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

; expect: incorrect
define i32 @src_tag_differs_from_store(ptr %p) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p, !tbaa !4
  ret i32 1
}
define i32 @tgt_tag_differs_from_store(ptr %p) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

; expect: incorrect
define i32 @src_range_added(ptr %p, i32 %x) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 %x, ptr %p
  ret i32 %x
}
define i32 @tgt_range_added(ptr %p, i32 %x) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 %x, ptr %p
  %v = load i32, ptr %p, !range !5
  ret i32 %v
}

; expect: incorrect
define i32 @src_noundef_added(ptr %p, i32 %x) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 %x, ptr %p
  ret i32 %x
}
define i32 @tgt_noundef_added(ptr %p, i32 %x) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 %x, ptr %p
  %v = load i32, ptr %p, !noundef !6
  ret i32 %v
}

; expect: incorrect
define i32 @src_first_load_is_poison(ptr %p) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  %a = load i32, ptr %p, !range !5
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_first_load_is_poison(ptr %p) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  %a = load i32, ptr %p, !range !5
  ret i32 %a
}

; expect: incorrect
define i32 @src_past_other_argument(ptr %p, ptr %q) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_past_other_argument(ptr %p, ptr %q) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}

; expect: incorrect
define i32 @src_past_free(ptr %p, ptr %q) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  call void @free(ptr %q)
  ret i32 1
}
define i32 @tgt_past_free(ptr %p, ptr %q) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  call void @free(ptr %q)
  %v = load i32, ptr %p
  ret i32 %v
}

; expect: incorrect
define i32 @src_past_returned_slot() {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  %q = call ptr @identity(ptr %slot)
  store i32 2, ptr %q
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_past_returned_slot() {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  %q = call ptr @identity(ptr %slot)
  store i32 2, ptr %q
  ret i32 1
}

; expect: incorrect
define i32 @src_past_chosen_slot(i1 %c) {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  %q = select i1 %c, ptr %slot, ptr @g
  store i32 2, ptr %q
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_past_chosen_slot(i1 %c) {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  %q = select i1 %c, ptr %slot, ptr @g
  store i32 2, ptr %q
  ret i32 1
}

; expect: incorrect
define i32 @src_past_borrower() {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  call void @borrow(ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_past_borrower() {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  call void @borrow(ptr %slot)
  ret i32 1
}

; expect: incorrect
define i32 @src_past_varying_index(i64 %i) {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  %q = getelementptr i32, ptr %slot, i64 %i
  store i32 2, ptr %q
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_past_varying_index(i64 %i) {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  %q = getelementptr i32, ptr %slot, i64 %i
  store i32 2, ptr %q
  ret i32 1
}

; expect: incorrect
define i32 @src_past_end_of_life() {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 1
}
define i32 @tgt_past_end_of_life() {
  %slot = alloca [2 x i32]
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %v = load i32, ptr %slot
  ret i32 %v
}

; expect: incorrect
define i32 @src_past_partial_store(ptr %p) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i8 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_past_partial_store(ptr %p) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  store i32 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i8 2, ptr %q
  ret i32 1
}

; expect: incorrect
define i8 @src_narrow_index_wraps(ptr %p, i8 %i) {
  %s1 = load i32, ptr @h
  %s2 = load i32, ptr @h
  %s3 = load i32, ptr @h
  %s5 = and i32 %s2, %s3
  %s4 = and i32 %s5, %s1
  call void @take(i32 %s4)
  %j = add i8 %i, 1
  %a = getelementptr i8, ptr %p, i8 %i
  %b = getelementptr i8, ptr %a, i8 1
  %c = getelementptr i8, ptr %p, i8 %j
  store i8 1, ptr %b
  %v = load i8, ptr %c
  ret i8 %v
}
define i8 @tgt_narrow_index_wraps(ptr %p, i8 %i) {
  %s1 = load i32, ptr @h
  %s4 = and i32 %s1, %s1
  call void @take(i32 %s4)
  %a = getelementptr i8, ptr %p, i8 %i
  %b = getelementptr i8, ptr %a, i8 1
  store i8 1, ptr %b
  ret i8 1
}

; expect: incorrect
define i32 @src_dead_store_gains_nuw(ptr %p, i64 %i) {
  store i32 1, ptr @h
  store i32 2, ptr @h
  store i32 3, ptr @h
  call void @unknown()
  %a = getelementptr i8, ptr %p, i64 %i
  store i32 1, ptr %a
  ret i32 0
}
define i32 @tgt_dead_store_gains_nuw(ptr %p, i64 %i) {
  store i32 3, ptr @h
  call void @unknown()
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr nuw i8, ptr %p, i64 %i
  store i32 2, ptr %b
  store i32 1, ptr %a
  ret i32 0
}

; expect: incorrect
define i32 @src_dead_store_aligned(ptr %p) {
  store i32 1, ptr @h
  store i32 2, ptr @h
  store i32 3, ptr @h
  call void @unknown()
  store i32 1, ptr %p
  ret i32 0
}
define i32 @tgt_dead_store_aligned(ptr %p) {
  store i32 3, ptr @h
  call void @unknown()
  store i32 2, ptr %p, align 8
  store i32 1, ptr %p
  ret i32 0
}

; expect: incorrect
define i32 @src_dead_store_is_read(ptr %p, ptr %q) {
  store i32 1, ptr @h
  store i32 2, ptr @h
  store i32 3, ptr @h
  call void @unknown()
  %v = load i32, ptr %q
  store i32 1, ptr %p
  ret i32 %v
}
define i32 @tgt_dead_store_is_read(ptr %p, ptr %q) {
  store i32 3, ptr @h
  call void @unknown()
  store i32 2, ptr %p
  %v = load i32, ptr %q
  store i32 1, ptr %p
  ret i32 %v
}

; expect: incorrect
define i32 @src_dead_store_on_one_path(ptr %p, i1 %c) {
  store i32 1, ptr @h
  store i32 2, ptr @h
  store i32 3, ptr @h
  call void @unknown()
  store i32 2, ptr %p
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  br label %b
b:
  ret i32 0
}
define i32 @tgt_dead_store_on_one_path(ptr %p, i1 %c) {
  store i32 3, ptr @h
  call void @unknown()
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  br label %b
b:
  ret i32 0
}

; expect: incorrect
define i32 @src_tail_after_escape() {
  %slot = alloca [2 x i32]
  call void @escape(ptr %slot)
  call void @unknown()
  ret i32 0
}
define i32 @tgt_tail_after_escape() {
  %slot = alloca [2 x i32]
  call void @escape(ptr %slot)
  tail call void @unknown()
  ret i32 0
}

; expect: incorrect
define i32 @src_tail_given_frozen_slot() {
  %slot = alloca [2 x i32]
  %q = freeze ptr %slot
  %v = call i32 @peek(ptr %q)
  ret i32 %v
}
define i32 @tgt_tail_given_frozen_slot() {
  %slot = alloca [2 x i32]
  %q = freeze ptr %slot
  %v = tail call i32 @peek(ptr %q)
  ret i32 %v
}

; expect: incorrect
define i32 @src_tail_given_byval(ptr byval(i32) %p) {
  %v = call i32 @peek(ptr %p)
  ret i32 %v
}
define i32 @tgt_tail_given_byval(ptr byval(i32) %p) {
  %v = tail call i32 @peek(ptr %p)
  ret i32 %v
}

; expect: incorrect
define i32 @src_tail_copy(ptr %p) {
  %slot = alloca [2 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 4, i1 false)
  ret i32 0
}
define i32 @tgt_tail_copy(ptr %p) {
  %slot = alloca [2 x i32]
  tail call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 4, i1 false)
  ret i32 0
}

; expect: incorrect
define i32 @src_range_beside_declared(i32 %x) {
  call void @take(i32 %x)
  ret i32 0
}
define i32 @tgt_range_beside_declared(i32 %x) {
  call void @take(i32 range(i32 0, 10) %x)
  ret i32 0
}

; expect: incorrect
define i32 @src_copy_aligned(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 2 %p, ptr %q, i64 4, i1 false)
  ret i32 0
}
define i32 @tgt_copy_aligned(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr %q, i64 4, i1 false)
  ret i32 0
}

; expect: incorrect
define i32 @src_copy_dereferenceable(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret i32 0
}
define i32 @tgt_copy_dereferenceable(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr dereferenceable(8) %p, ptr %q, i64 4, i1 false)
  ret i32 0
}

; expect: incorrect
define i32 @src_empty_copy_nonnull(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 0, i1 false)
  ret i32 0
}
define i32 @tgt_empty_copy_nonnull(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull %p, ptr %q, i64 0, i1 false)
  ret i32 0
}

; expect: incorrect
define i32 @src_load_above_call(ptr %p) {
  call void @unknown() memory(none)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_load_above_call(ptr %p) {
  %v = load i32, ptr %p
  call void @unknown() memory(none)
  ret i32 %v
}

; expect: incorrect
define i32 @src_load_above_test(ptr %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  ret i32 %v
b:
  ret i32 0
}
define i32 @tgt_load_above_test(ptr %p, i1 %c) {
  %v = load i32, ptr %p
  br i1 %c, label %a, label %b
a:
  ret i32 %v
b:
  ret i32 0
}

; expect: incorrect
define i32 @src_equal_pointer(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %p
  ret i32 %v
b:
  ret i32 0
}
define i32 @tgt_equal_pointer(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %a, label %b
a:
  %v = load i32, ptr %q
  ret i32 %v
b:
  ret i32 0
}

; expect: incorrect
define i32 @src_frozen_load_repeated(ptr %p) {
  %a = load i32, ptr %p
  %f = freeze i32 %a
  %v = sub i32 %f, %f
  ret i32 %v
}
define i32 @tgt_frozen_load_repeated(ptr %p) {
  %a = load i32, ptr %p
  %v = sub i32 %a, %a
  ret i32 %v
}

; expect: incorrect
define i32 @src_readonly_argument_for_null(ptr readonly %p, ptr %q) {
  store i32 0, ptr %q
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %q, ptr %q
  store i32 1, ptr %r
  ret i32 0
}
define i32 @tgt_readonly_argument_for_null(ptr readonly %p, ptr %q) {
  store i32 0, ptr %q
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  store i32 1, ptr %r
  ret i32 0
}

; expect: incorrect
define i32 @src_unwinds_past_store(ptr %p) {
  store i32 1, ptr %p
  call void @unknown() memory(none) willreturn
  ret i32 0
}
define i32 @tgt_unwinds_past_store(ptr %p) {
  call void @unknown() memory(none) willreturn
  store i32 1, ptr %p
  ret i32 0
}

; expect: incorrect
define i32 @src_widened_past_wrap(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ %n, %l ]
  %w = sext i8 %i to i32
  store volatile i32 %w, ptr @g
  %n = add i8 %i, 100
  %c = icmp ne i8 %n, %m
  br i1 %c, label %l, label %x
x:
  ret i32 0
}
define i32 @tgt_widened_past_wrap(i8 noundef %m) {
  br label %l
l:
  %i = phi i32 [ 0, %0 ], [ %n, %l ]
  store volatile i32 %i, ptr @g
  %n = add i32 %i, 100
  %t = trunc i32 %n to i8
  %c = icmp ne i8 %t, %m
  br i1 %c, label %l, label %x
x:
  ret i32 0
}

; expect: incorrect
define i32 @src_counter_turns_negative(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ %n, %l ]
  %w = sext i8 %i to i32
  store volatile i32 %w, ptr @g
  %n = add i8 %i, 100
  %c = icmp ne i8 %n, %m
  br i1 %c, label %l, label %x
x:
  ret i32 0
}
define i32 @tgt_counter_turns_negative(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ %n, %l ]
  %w = zext i8 %i to i32
  store volatile i32 %w, ptr @g
  %n = add i8 %i, 100
  %c = icmp ne i8 %n, %m
  br i1 %c, label %l, label %x
x:
  ret i32 0
}

; expect: incorrect
define i32 @src_bound_not_kept_at_entry(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ %n, %l ]
  %b = icmp slt i8 %i, %m
  %w = zext i1 %b to i32
  store volatile i32 %w, ptr @g
  %n = add i8 %i, 1
  %c = icmp slt i8 %n, %m
  br i1 %c, label %l, label %x
x:
  ret i32 0
}
define i32 @tgt_bound_not_kept_at_entry(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ %n, %l ]
  store volatile i32 1, ptr @g
  %n = add i8 %i, 1
  %c = icmp slt i8 %n, %m
  br i1 %c, label %l, label %x
x:
  ret i32 0
}

; expect: incorrect
define i32 @src_bound_stepped_over(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ %n, %l ]
  %b = icmp ult i8 %i, 100
  %w = zext i1 %b to i32
  store volatile i32 %w, ptr @g
  %n = add i8 %i, 64
  %c = icmp ne i8 %n, 100
  br i1 %c, label %l, label %x
x:
  ret i32 0
}
define i32 @tgt_bound_stepped_over(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ %n, %l ]
  store volatile i32 1, ptr @g
  %n = add i8 %i, 64
  %c = icmp ne i8 %n, 100
  br i1 %c, label %l, label %x
x:
  ret i32 0
}

; expect: incorrect
define i32 @src_promoted_past_varying_store(i64 %i) {
  %slot = alloca [2 x i32]
  store i32 1, ptr %slot
  %q = getelementptr i32, ptr %slot, i64 %i
  store i32 2, ptr %q
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_promoted_past_varying_store(i64 %i) {
  ret i32 1
}

; expect: incorrect
define i32 @src_promoted_undef_to_poison() {
  %slot = alloca i32
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_promoted_undef_to_poison() {
  ret i32 poison
}

; expect: incorrect
define i32 @src_promoted_past_narrow_store() {
  %slot = alloca i32
  store i8 1, ptr %slot
  %v = load i32, ptr %slot
  ret i32 %v
}
define i32 @tgt_promoted_past_narrow_store() {
  ret i32 undef
}

; expect: incorrect
define i32 @src_idle_call_returns_argument(i32 %x) {
  ret i32 %x
}
define i32 @tgt_idle_call_returns_argument(i32 %x) {
  %m = call i32 @llvm.umin.i32(i32 returned %x, i32 5)
  ret i32 %x
}

; expect: incorrect
define i32 @src_minimum_gains_range(i32 %x) {
  %m = call i32 @llvm.umin.i32(i32 %x, i32 5)
  ret i32 %m
}
define i32 @tgt_minimum_gains_range(i32 %x) {
  %m = call range(i32 0, 5) i32 @llvm.umin.i32(i32 %x, i32 5)
  ret i32 %m
}

; expect: incorrect
define i32 @src_count_gains_poison(i32 %x) {
  %m = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  ret i32 %m
}
define i32 @tgt_count_gains_poison(i32 %x) {
  %m = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  ret i32 %m
}

; expect: incorrect
define i32 @src_other_field(i32 %x, i32 %y) {
  %a = insertvalue {i32, i32} poison, i32 %x, 0
  %b = insertvalue {i32, i32} %a, i32 %y, 1
  %v = extractvalue {i32, i32} %b, 0
  ret i32 %v
}
define i32 @tgt_other_field(i32 %x, i32 %y) {
  ret i32 %y
}

; expect: incorrect
define i32 @src_range_of_undef_phi(i1 %c, i1 %d) {
  br i1 %c, label %a, label %b
a:
  call void @unknown()
  br label %b
b:
  %p = phi i32 [ 1, %a ], [ undef, %0 ]
  br i1 %d, label %e, label %x
e:
  %v = add i32 %p, 1
  ret i32 %v
x:
  ret i32 0
}
define i32 @tgt_range_of_undef_phi(i1 %c, i1 %d) {
  br i1 %c, label %a, label %b
a:
  call void @unknown()
  br label %b
b:
  %p = phi i32 [ 1, %a ], [ undef, %0 ]
  br i1 %d, label %e, label %x
e:
  %v = add nuw i32 %p, 1
  ret i32 %v
x:
  ret i32 0
}

; expect: incorrect
define i32 @src_low_bits_of_odd_start(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 1, %0 ], [ %n, %l ]
  %b = and i8 %i, 3
  %w = zext i8 %b to i32
  store volatile i32 %w, ptr @g
  %n = add i8 %i, 4
  %c = icmp ne i8 %n, %m
  br i1 %c, label %l, label %x
x:
  ret i32 0
}
define i32 @tgt_low_bits_of_odd_start(i8 noundef %m) {
  br label %l
l:
  %i = phi i8 [ 1, %0 ], [ %n, %l ]
  store volatile i32 0, ptr @g
  %n = add i8 %i, 4
  %c = icmp ne i8 %n, %m
  br i1 %c, label %l, label %x
x:
  ret i32 0
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{i32 0, i32 10}
!6 = !{}

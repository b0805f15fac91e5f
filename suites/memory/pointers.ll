; getelementptr, comparisons, and conversions to and from integers.

@g = global i32 0
@h = global i32 0
@weak = extern_weak global i8

; Offsets add up.
; expect: proved
define ptr @src_offsets_added(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  %b = getelementptr inbounds i8, ptr %a, i64 %j
  ret ptr %b
}
define ptr @tgt_offsets_added(ptr %p, i64 %i, i64 %j) {
  %k = add i64 %i, %j
  %b = getelementptr i8, ptr %p, i64 %k
  ret ptr %b
}

; The pointer in between may be out of bounds.
; expect: incorrect
define ptr @src_offsets_swapped(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  %b = getelementptr inbounds i8, ptr %a, i64 %j
  ret ptr %b
}
define ptr @tgt_offsets_swapped(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i8, ptr %p, i64 %j
  %b = getelementptr inbounds i8, ptr %a, i64 %i
  ret ptr %b
}

; inbounds implies nusw.
; expect: proved
define ptr @src_inbounds_is_nusw(ptr %p, i64 %i) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %a
}
define ptr @tgt_inbounds_is_nusw(ptr %p, i64 %i) {
  %a = getelementptr nusw i8, ptr %p, i64 %i
  ret ptr %a
}

; The reverse does not hold.
; expect: incorrect
define ptr @src_nusw_is_not_inbounds(ptr %p, i64 %i) {
  %a = getelementptr nusw i8, ptr %p, i64 %i
  ret ptr %a
}
define ptr @tgt_nusw_is_not_inbounds(ptr %p, i64 %i) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %a
}

; A negative offset may be in bounds.
; expect: incorrect
define ptr @src_inbounds_is_not_nuw(ptr %p, i64 %i) {
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %a
}
define ptr @tgt_inbounds_is_not_nuw(ptr %p, i64 %i) {
  %a = getelementptr nuw i8, ptr %p, i64 %i
  ret ptr %a
}

; With nuw the address does not fall.
; expect: proved
define i1 @src_nuw_grows(ptr %p, i64 %i) {
  %a = getelementptr nuw i8, ptr %p, i64 %i
  %c = icmp uge ptr %a, %p
  ret i1 %c
}
define i1 @tgt_nuw_grows(ptr %p, i64 %i) {
  ret i1 true
}

; Without it, it may wrap.
; expect: incorrect
define i1 @src_plain_wraps(ptr %p, i64 %i) {
  %a = getelementptr  i8, ptr %p, i64 %i
  %c = icmp uge ptr %a, %p
  ret i1 %c
}
define i1 @tgt_plain_wraps(ptr %p, i64 %i) {
  ret i1 true
}

; A narrow index is sign-extended.
; expect: proved
define ptr @src_index_signed(ptr %p, i8 %i) {
  %a = getelementptr i16, ptr %p, i8 %i
  ret ptr %a
}
define ptr @tgt_index_signed(ptr %p, i8 %i) {
  %w = sext i8 %i to i64
  %a = getelementptr i16, ptr %p, i64 %w
  ret ptr %a
}

; It is not zero-extended.
; expect: incorrect
define ptr @src_index_unsigned(ptr %p, i8 %i) {
  %a = getelementptr i16, ptr %p, i8 %i
  ret ptr %a
}
define ptr @tgt_index_unsigned(ptr %p, i8 %i) {
  %w = zext i8 %i to i64
  %a = getelementptr i16, ptr %p, i64 %w
  ret ptr %a
}

; A field follows its padding.
; expect: proved
define ptr @src_field_offset(ptr %p) {
  %a = getelementptr { i8, i32 }, ptr %p, i64 0, i32 1
  ret ptr %a
}
define ptr @tgt_field_offset(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4
  ret ptr %a
}

; A packed struct has none.
; expect: incorrect
define ptr @src_packed_offset(ptr %p) {
  %a = getelementptr <{ i8, i32 }>, ptr %p, i64 0, i32 1
  ret ptr %a
}
define ptr @tgt_packed_offset(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4
  ret ptr %a
}

; Equal addresses may belong to different objects.
; expect: incorrect
define ptr @src_equal_is_not_same(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
define ptr @tgt_equal_is_not_same(ptr %p, ptr %q) {
  ret ptr %q
}

; An offset does not move a pointer to another object.
; expect: incorrect
define void @src_rebased(ptr noundef %p, ptr noundef %q) {
  store i8 1, ptr %q
  ret void
}
define void @tgt_rebased(ptr noundef %p, ptr noundef %q) {
  %i = ptrtoaddr ptr %p to i64
  %j = ptrtoaddr ptr %q to i64
  %d = sub i64 %j, %i
  %r = getelementptr i8, ptr %p, i64 %d
  store i8 1, ptr %r
  ret void
}

; ptrtoint and ptrtoaddr give the same number.
; expect: proved
define i64 @src_address_only(ptr %p) {
  %i = ptrtoaddr ptr %p to i64
  ret i64 %i
}
define i64 @tgt_address_only(ptr %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

; Only ptrtoint lets the number be used as a pointer.
; expect: incorrect
define i8 @src_exposure_lost() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_exposure_lost() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoaddr ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}

; Two globals have different addresses.
; expect: proved
define i1 @src_globals_differ() {
  %c = icmp eq ptr @g, @h
  ret i1 %c
}
define i1 @tgt_globals_differ() {
  ret i1 false
}

; One may start where the other ends.
; expect: incorrect
define i1 @src_globals_adjacent() {
  %e = getelementptr i8, ptr @g, i64 4
  %c = icmp eq ptr %e, @h
  ret i1 %c
}
define i1 @tgt_globals_adjacent() {
  ret i1 false
}

; A weak global may be missing.
; expect: incorrect
define i1 @src_weak_null() {
  %c = icmp eq ptr @weak, null
  ret i1 %c
}
define i1 @tgt_weak_null() {
  ret i1 false
}

; A pointer that was read through is not null.
; expect: proved
define i1 @src_loaded_is_nonnull(ptr %p) {
  %v = load i8, ptr %p
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_loaded_is_nonnull(ptr %p) {
  ret i1 false
}

; Unless null is valid.
; expect: incorrect
define i1 @src_null_is_valid(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @tgt_null_is_valid(ptr %p) null_pointer_is_valid {
  ret i1 false
}

; Masking an aligned pointer changes nothing.
; expect: proved
define ptr @src_mask_aligned(ptr align 8 %p) {
  %m = call ptr @llvm.ptrmask(ptr %p, i64 -8)
  ret ptr %m
}
define ptr @tgt_mask_aligned(ptr align 8 %p) {
  ret ptr %p
}

; The mask clears more than is known.
; expect: incorrect
define ptr @src_mask_unaligned(ptr align 8 %p) {
  %m = call ptr @llvm.ptrmask(ptr %p, i64 -16)
  ret ptr %m
}
define ptr @tgt_mask_unaligned(ptr align 8 %p) {
  ret ptr %p
}

; The bytes that are left in a local.
; expect: proved
define i64 @src_object_size() {
  %a = alloca [8 x i8]
  %p = getelementptr i8, ptr %a, i64 3
  %n = call i64 @llvm.objectsize(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %n
}
define i64 @tgt_object_size() {
  ret i64 5
}

; An upper bound may not be lower.
; expect: incorrect
define i64 @src_object_size_short() {
  %a = alloca [8 x i8]
  %p = getelementptr i8, ptr %a, i64 3
  %n = call i64 @llvm.objectsize(ptr %p, i1 false, i1 false, i1 false)
  ret i64 %n
}
define i64 @tgt_object_size_short() {
  ret i64 4
}

; Each lane has its own offset.
; expect: proved
define ptr @src_vector_offsets(ptr %p) {
  %w = getelementptr i16, ptr %p, <2 x i64> <i64 1, i64 2>
  %a = extractelement <2 x ptr> %w, i32 1
  ret ptr %a
}
define ptr @tgt_vector_offsets(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4
  ret ptr %a
}

; The other lane differs.
; expect: incorrect
define ptr @src_vector_other_lane(ptr %p) {
  %w = getelementptr i16, ptr %p, <2 x i64> <i64 1, i64 2>
  %a = extractelement <2 x ptr> %w, i32 0
  ret ptr %a
}
define ptr @tgt_vector_other_lane(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 4
  ret ptr %a
}

; Stores that the target drops or speculates, and loads that it takes past a store.
; flags: --llvm-version=22

@g = global i8 0
@table = constant [2 x i8] [i8 1, i8 2]
@variable = global [2 x i8] [i8 1, i8 2]
declare void @unknown()
declare void @escape(ptr)
declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn
declare i8 @peek(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare void @may_unwind() memory(inaccessiblemem: readwrite) willreturn
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

; expect: proved
define void @src_filled_later(ptr %p) {
  store i16 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_filled_later(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}

; expect: proved
define void @src_life_ends() {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @escape(ptr %slot)
  store i8 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @unknown()
  ret void
}
define void @tgt_life_ends() {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @escape(ptr %slot)
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @unknown()
  ret void
}

; expect: incorrect
define void @src_fill_is_too_short(ptr %p) {
  store i32 -1, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 3, i1 false)
  ret void
}
define void @tgt_fill_is_too_short(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 3, i1 false)
  ret void
}

; expect: incorrect
define void @src_fill_may_be_empty(ptr %p, i64 %n) {
  store i8 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}
define void @tgt_fill_may_be_empty(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

; expect: incorrect
define void @src_fill_starts_later(ptr %p) {
  store i16 -1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt_fill_starts_later(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 4, i1 false)
  ret void
}

; expect: incorrect
define void @src_move_reads_it(ptr %p, ptr %q) {
  store i8 1, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}
define void @tgt_move_reads_it(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)
  ret void
}

; expect: incorrect
define void @src_callee_need_not_write(ptr %p) {
  store i8 1, ptr %p
  call void @fill(ptr %p)
  ret void
}
define void @tgt_callee_need_not_write(ptr %p) {
  call void @fill(ptr %p)
  ret void
}

; expect: incorrect
define void @src_overwritten_on_one_path(ptr %p, i1 %c) {
entry:
  store i8 1, ptr %p
  br i1 %c, label %then, label %done
then:
  store i8 2, ptr %p
  call void @unknown()
  br label %done
done:
  ret void
}
define void @tgt_overwritten_on_one_path(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  store i8 2, ptr %p
  call void @unknown()
  br label %done
done:
  ret void
}

; expect: incorrect
define void @src_unwinds_before_overwrite(ptr noalias %p) {
  store i8 1, ptr %p
  call void @may_unwind()
  store i8 2, ptr %p
  ret void
}
define void @tgt_unwinds_before_overwrite(ptr noalias %p) {
  call void @may_unwind()
  store i8 2, ptr %p
  ret void
}

; expect: incorrect
define i8 @src_read_through_other_pointer(ptr %p, ptr %q) {
  store i8 1, ptr %p
  %v = load i8, ptr %q
  store i8 2, ptr %p
  ret i8 %v
}
define i8 @tgt_read_through_other_pointer(ptr %p, ptr %q) {
  %v = load i8, ptr %q
  store i8 2, ptr %p
  ret i8 %v
}

; expect: incorrect
define void @src_escaped_slot_is_read() {
  %slot = alloca i8
  call void @escape(ptr %slot)
  store i8 1, ptr %slot
  call void @unknown()
  ret void
}
define void @tgt_escaped_slot_is_read() {
  %slot = alloca i8
  call void @escape(ptr %slot)
  call void @unknown()
  ret void
}

; expect: incorrect
define i8 @src_lent_slot_is_read() {
  %slot = alloca [2 x i8]
  %second = getelementptr i8, ptr %slot, i64 1
  store i8 1, ptr %slot
  %v = call i8 @peek(ptr %second)
  ret i8 %v
}
define i8 @tgt_lent_slot_is_read() {
  %slot = alloca [2 x i8]
  %second = getelementptr i8, ptr %slot, i64 1
  %v = call i8 @peek(ptr %second)
  ret i8 %v
}

; expect: incorrect
define void @src_other_life_ends() {
  %slot = alloca i8
  %other = alloca i8
  call void @llvm.lifetime.start.p0(ptr %other)
  call void @escape(ptr %other)
  store i8 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %other)
  call void @escape(ptr %slot)
  ret void
}
define void @tgt_other_life_ends() {
  %slot = alloca i8
  %other = alloca i8
  call void @llvm.lifetime.start.p0(ptr %other)
  call void @escape(ptr %other)
  call void @llvm.lifetime.end.p0(ptr %other)
  call void @escape(ptr %slot)
  ret void
}

; expect: incorrect
define void @src_synchronises_before_overwrite(ptr %p) {
  store i8 1, ptr %p
  store atomic i8 1, ptr @g release, align 1
  %seen = load atomic i8, ptr @g acquire, align 1
  store i8 2, ptr %p
  ret void
}
define void @tgt_synchronises_before_overwrite(ptr %p) {
  store atomic i8 1, ptr @g release, align 1
  %seen = load atomic i8, ptr @g acquire, align 1
  store i8 2, ptr %p
  ret void
}

; expect: incorrect
define void @src_volatile_is_overwritten(ptr %p) {
  store volatile i8 1, ptr %p
  store i8 2, ptr %p
  ret void
}
define void @tgt_volatile_is_overwritten(ptr %p) {
  store i8 2, ptr %p
  ret void
}

; The store at the head of the loop has the address of the next pass.
; expect: incorrect
define void @src_overwritten_at_next_address(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %latch ]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %first = icmp eq i64 %i, 0
  br i1 %first, label %latch, label %done
latch:
  store i8 1, ptr %at
  store i8 1, ptr @g
  br label %loop
done:
  ret void
}
define void @tgt_overwritten_at_next_address(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ 1, %latch ]
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %first = icmp eq i64 %i, 0
  br i1 %first, label %latch, label %done
latch:
  store i8 1, ptr @g
  br label %loop
done:
  ret void
}

; expect: incorrect
define i8 @src_slot_is_read_in_next_pass() {
entry:
  %slot = alloca i8
  store i8 0, ptr %slot
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %v = load i8, ptr %slot
  store i8 1, ptr %slot
  br i1 %again, label %loop, label %done
done:
  ret i8 %v
}
define i8 @tgt_slot_is_read_in_next_pass() {
entry:
  %slot = alloca i8
  store i8 0, ptr %slot
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %v = load i8, ptr %slot
  br i1 %again, label %loop, label %done
done:
  ret i8 %v
}

; expect: proved
define void @src_copy_of_nothing(ptr %p) {
  %empty = alloca i16
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %empty, i64 2, i1 false)
  call void @unknown()
  ret void
}
define void @tgt_copy_of_nothing(ptr %p) {
  call void @unknown()
  ret void
}

; expect: incorrect
define void @src_copy_of_one_byte(ptr %p) {
  %slot = alloca i16
  %second = getelementptr i8, ptr %slot, i64 1
  store i8 1, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 2, i1 false)
  ret void
}
define void @tgt_copy_of_one_byte(ptr %p) {
  ret void
}

; expect: incorrect
define void @src_copy_of_a_copy(ptr %p) {
  %first = alloca i8
  %second = alloca i8
  call void @llvm.memset.p0.i64(ptr %first, i8 1, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %second, i64 1, i1 false)
  ret void
}
define void @tgt_copy_of_a_copy(ptr %p) {
  ret void
}

; expect: incorrect
define void @src_copy_of_selected_slot(ptr %p, i1 %c) {
  %slot = alloca i8
  %either = select i1 %c, ptr %slot, ptr %slot
  store i8 1, ptr %either
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 1, i1 false)
  ret void
}
define void @tgt_copy_of_selected_slot(ptr %p, i1 %c) {
  ret void
}

; Only a store that is written with undef may be dropped.
; expect: incorrect
define void @src_undef_comes_from_a_load(ptr %p) {
  %empty = alloca i8
  %v = load i8, ptr %empty
  store i8 %v, ptr %p
  ret void
}
define void @tgt_undef_comes_from_a_load(ptr %p) {
  ret void
}

; expect: proved
define void @src_speculated(ptr %p, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  br i1 %c, label %then, label %done
then:
  store i8 %y, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_speculated(ptr %p, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  %v = select i1 %c, i8 %y, i8 %x
  store i8 %v, ptr %p
  ret void
}

; expect: incorrect
define void @src_speculated_past_store(ptr %p, ptr %q, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  store i8 0, ptr %q
  br i1 %c, label %then, label %done
then:
  store i8 %y, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_speculated_past_store(ptr %p, ptr %q, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  store i8 0, ptr %q
  %v = select i1 %c, i8 %y, i8 %x
  store i8 %v, ptr %p
  ret void
}

; expect: incorrect
define void @src_speculated_past_call(ptr %p, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  call void @unknown()
  br i1 %c, label %then, label %done
then:
  store i8 %y, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_speculated_past_call(ptr %p, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  call void @unknown()
  %v = select i1 %c, i8 %y, i8 %x
  store i8 %v, ptr %p
  ret void
}

; expect: incorrect
define void @src_speculated_is_wider(ptr %p, i8 %x, i16 %y, i1 %c) {
entry:
  store i8 %x, ptr %p, align 2
  br i1 %c, label %then, label %done
then:
  store i16 %y, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_speculated_is_wider(ptr %p, i8 %x, i16 %y, i1 %c) {
entry:
  store i8 %x, ptr %p, align 2
  %wide = zext i8 %x to i16
  %v = select i1 %c, i16 %y, i16 %wide
  store i16 %v, ptr %p
  ret void
}

; expect: incorrect
define void @src_speculated_is_more_aligned(ptr %p, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  br i1 %c, label %then, label %done
then:
  store i8 %y, ptr %p, align 2
  br label %done
done:
  ret void
}
define void @tgt_speculated_is_more_aligned(ptr %p, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  %v = select i1 %c, i8 %y, i8 %x
  store i8 %v, ptr %p, align 2
  ret void
}

; expect: incorrect
define void @src_speculated_takes_poison(ptr %p, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  %old = load i8, ptr %p, !range !0
  br i1 %c, label %then, label %done
then:
  store i8 %y, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_speculated_takes_poison(ptr %p, i8 %x, i8 %y, i1 %c) {
entry:
  store i8 %x, ptr %p
  %old = load i8, ptr %p, !range !0
  %v = select i1 %c, i8 %y, i8 %old
  store i8 %v, ptr %p
  ret void
}

; expect: incorrect
define void @src_speculated_after_load(ptr %p, i8 %y, i1 %c) {
entry:
  %old = load i8, ptr %p
  br i1 %c, label %then, label %done
then:
  store i8 %y, ptr %p
  br label %done
done:
  ret void
}
define void @tgt_speculated_after_load(ptr %p, i8 %y, i1 %c) {
entry:
  %old = load i8, ptr %p
  %v = select i1 %c, i8 %y, i8 %old
  store i8 %v, ptr %p
  ret void
}

; expect: proved
define i8 @src_constant_past_store(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr @table, i64 %i
  %a = load i8, ptr %at
  store i8 %a, ptr %p
  %b = load i8, ptr %at
  ret i8 %b
}
define i8 @tgt_constant_past_store(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr @table, i64 %i
  %a = load i8, ptr %at
  store i8 %a, ptr %p
  ret i8 %a
}

; expect: incorrect
define i8 @src_variable_past_store(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr @variable, i64 %i
  %a = load i8, ptr %at
  store i8 0, ptr %p
  %b = load i8, ptr %at
  ret i8 %b
}
define i8 @tgt_variable_past_store(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr @variable, i64 %i
  %a = load i8, ptr %at
  store i8 0, ptr %p
  ret i8 %a
}

; expect: incorrect
define i8 @src_constant_or_not_past_store(ptr %p, i1 %c) {
  %at = select i1 %c, ptr @table, ptr @variable
  %a = load i8, ptr %at
  store i8 0, ptr %p
  %b = load i8, ptr %at
  ret i8 %b
}
define i8 @tgt_constant_or_not_past_store(ptr %p, i1 %c) {
  %at = select i1 %c, ptr @table, ptr @variable
  %a = load i8, ptr %at
  store i8 0, ptr %p
  ret i8 %a
}

; expect: proved
define i8 @src_beyond_small_index(ptr %p, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 256
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 %a, ptr %at
  %b = load i8, ptr %field
  ret i8 %b
}
define i8 @tgt_beyond_small_index(ptr %p, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 256
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 %a, ptr %at
  ret i8 %a
}

; expect: incorrect
define i8 @src_last_byte_of_small_index(ptr %p, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 511
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %at = getelementptr i16, ptr %p, i64 %wide
  store i16 0, ptr %at, align 1
  %b = load i8, ptr %field
  ret i8 %b
}
define i8 @tgt_last_byte_of_small_index(ptr %p, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 511
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %at = getelementptr i16, ptr %p, i64 %wide
  store i16 0, ptr %at, align 1
  ret i8 %a
}

; expect: incorrect
define i8 @src_signed_small_index(ptr %p, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 -1
  %a = load i8, ptr %field
  %wide = sext i8 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  %b = load i8, ptr %field
  ret i8 %b
}
define i8 @tgt_signed_small_index(ptr %p, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 -1
  %a = load i8, ptr %field
  %wide = sext i8 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %at
  ret i8 %a
}

; expect: incorrect
define i8 @src_two_small_indices(ptr %p, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 256
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %half = getelementptr i8, ptr %p, i64 %wide
  %at = getelementptr i8, ptr %half, i64 %wide
  store i8 0, ptr %at
  %b = load i8, ptr %field
  ret i8 %b
}
define i8 @tgt_two_small_indices(ptr %p, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 256
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %half = getelementptr i8, ptr %p, i64 %wide
  %at = getelementptr i8, ptr %half, i64 %wide
  store i8 0, ptr %at
  ret i8 %a
}

; expect: incorrect
define i8 @src_small_index_after_any(ptr %p, i8 %i, i64 %n) {
  %field = getelementptr i8, ptr %p, i64 256
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %half = getelementptr i8, ptr %p, i64 %n
  %at = getelementptr i8, ptr %half, i64 %wide
  store i8 0, ptr %at
  %b = load i8, ptr %field
  ret i8 %b
}
define i8 @tgt_small_index_after_any(ptr %p, i8 %i, i64 %n) {
  %field = getelementptr i8, ptr %p, i64 256
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %half = getelementptr i8, ptr %p, i64 %n
  %at = getelementptr i8, ptr %half, i64 %wide
  store i8 0, ptr %at
  ret i8 %a
}

; expect: incorrect
define i8 @src_small_index_of_other_pointer(ptr %p, ptr %q, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 256
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %at = getelementptr i8, ptr %q, i64 %wide
  store i8 0, ptr %at
  %b = load i8, ptr %field
  ret i8 %b
}
define i8 @tgt_small_index_of_other_pointer(ptr %p, ptr %q, i8 %i) {
  %field = getelementptr i8, ptr %p, i64 256
  %a = load i8, ptr %field
  %wide = zext i8 %i to i64
  %at = getelementptr i8, ptr %q, i64 %wide
  store i8 0, ptr %at
  ret i8 %a
}

!0 = !{i8 0, i8 2}

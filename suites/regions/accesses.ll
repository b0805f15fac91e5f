; Loads that are forwarded, stores that are overwritten and slots that are promoted, before regions are compared.

declare void @act()
declare void @stall() memory(none)
declare void @take(ptr)
declare void @peek(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare void @poke(ptr captures(none)) memory(argmem: readwrite) nounwind willreturn
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
@text = constant [3 x i8] c"abc"
@draft = global [3 x i8] c"abc"

; expect: proved
define i32 @src_past_other_type(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  store float 0.0, ptr %q, !tbaa !5
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_other_type(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  store float 0.0, ptr %q, !tbaa !5
  ret i32 1
}

; expect: incorrect
define i32 @src_past_char(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  store i8 0, ptr %q, !tbaa !6
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_char(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  store i8 0, ptr %q, !tbaa !6
  ret i32 1
}

; expect: proved
define i32 @src_past_next_field(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %r
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_next_field(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %r
  ret i32 1
}

; expect: incorrect
define i32 @src_past_last_byte(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i64 3
  store i8 7, ptr %r
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_last_byte(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i64 3
  store i8 7, ptr %r
  ret i32 1
}

; expect: incorrect
define i32 @src_past_bytes_before(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i8 255
  store i16 0, ptr %r, align 1
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_bytes_before(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i8 255
  store i16 0, ptr %r, align 1
  ret i32 1
}

; expect: incorrect
define i32 @src_past_wrapped_offset(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i64, ptr %p, i64 2305843009213693952
  store i32 0, ptr %r
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_wrapped_offset(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i64, ptr %p, i64 2305843009213693952
  store i32 0, ptr %r
  ret i32 1
}

; expect: incorrect
define i32 @src_past_call(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  call void @act()
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_call(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  call void @act()
  ret i32 1
}

; expect: proved
define i32 @src_past_reader(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  call void @peek(ptr %q)
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_reader(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  call void @peek(ptr %q)
  ret i32 1
}

; expect: incorrect
define i32 @src_past_writer(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  call void @poke(ptr %q)
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_writer(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  call void @poke(ptr %q)
  ret i32 1
}

; expect: proved
define i32 @src_past_short_fill(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i64 -4
  call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 4, i1 false)
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_short_fill(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i64 -4
  call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 4, i1 false)
  ret i32 1
}

; expect: incorrect
define i32 @src_past_long_fill(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i64 -4
  call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 5, i1 false)
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_long_fill(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  %r = getelementptr i8, ptr %p, i64 -4
  call void @llvm.memset.p0.i64(ptr %r, i8 0, i64 5, i1 false)
  ret i32 1
}

; expect: incorrect
define i32 @src_past_one_arm(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  br i1 %c, label %arm, label %join
arm:
  store i32 2, ptr %p
  br label %join
join:
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_past_one_arm(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p, !tbaa !4
  br i1 %c, label %arm, label %join
arm:
  store i32 2, ptr %p
  br label %join
join:
  ret i32 1
}

; expect: proved
define i32 @src_private_slot(i1 %c) {
entry:
  %p = alloca i32
  call void @poke(ptr %p)
  store i32 1, ptr %p, !tbaa !4
  call void @act()
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_private_slot(i1 %c) {
entry:
  %p = alloca i32
  call void @poke(ptr %p)
  store i32 1, ptr %p, !tbaa !4
  call void @act()
  ret i32 1
}

; expect: incorrect
define i32 @src_escaped_slot(i1 %c) {
entry:
  %p = alloca i32
  call void @take(ptr %p)
  store i32 1, ptr %p, !tbaa !4
  call void @act()
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_escaped_slot(i1 %c) {
entry:
  %p = alloca i32
  call void @take(ptr %p)
  store i32 1, ptr %p, !tbaa !4
  call void @act()
  ret i32 1
}

; expect: incorrect
define i32 @src_chosen_slot(ptr %q, i1 %c) {
entry:
  %p = alloca i32
  store i32 1, ptr %p, !tbaa !4
  %r = select i1 %c, ptr %p, ptr %q
  store i32 0, ptr %r
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_chosen_slot(ptr %q, i1 %c) {
entry:
  %p = alloca i32
  store i32 1, ptr %p, !tbaa !4
  %r = select i1 %c, ptr %p, ptr %q
  store i32 0, ptr %r
  ret i32 1
}

; expect: proved
define i32 @src_noalias_argument(ptr noalias %p, ptr %q) {
entry:
  store i32 1, ptr %p, !tbaa !4
  store i32 0, ptr %q
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_noalias_argument(ptr noalias %p, ptr %q) {
entry:
  store i32 1, ptr %p, !tbaa !4
  store i32 0, ptr %q
  ret i32 1
}

; expect: incorrect
define i32 @src_reloaded_noalias_argument(ptr noalias %p, ptr %q) {
entry:
  store i32 1, ptr %p, !tbaa !4
  store ptr %p, ptr %q
  %r = load ptr, ptr %q
  store i32 0, ptr %r
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
define i32 @tgt_reloaded_noalias_argument(ptr noalias %p, ptr %q) {
entry:
  store i32 1, ptr %p, !tbaa !4
  store ptr %p, ptr %q
  %r = load ptr, ptr %q
  store i32 0, ptr %r
  ret i32 1
}

; expect: proved
define i32 @src_both_arms(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  br label %join
b:
  store i32 2, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_both_arms(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  br label %join
b:
  store i32 2, ptr %p
  br label %join
join:
  %v = phi i32 [ 1, %a ], [ 2, %b ]
  ret i32 %v
}

; expect: incorrect
define i32 @src_earlier_iteration(ptr noundef %p, ptr noundef %q) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %r = phi ptr [ %p, %entry ], [ %next, %loop ]
  %v = load i32, ptr %r
  store i32 1, ptr %r
  %next = getelementptr i32, ptr %r, i64 1
  %more = icmp ne ptr %next, %q
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}
define i32 @tgt_earlier_iteration(ptr noundef %p, ptr noundef %q) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %r = phi ptr [ %p, %entry ], [ %next, %loop ]
  %v = add i32 1, 0
  store i32 1, ptr %r
  %next = getelementptr i32, ptr %r, i64 1
  %more = icmp ne ptr %next, %q
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; expect: incorrect
define i32 @src_first_load_has_range(ptr %p) {
  %u = load i32, ptr %p, !range !7
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_first_load_has_range(ptr %p) {
  %u = load i32, ptr %p, !range !7
  ret i32 %u
}

; expect: incorrect
define i32 @src_second_load_has_range(ptr %p) {
  %u = load i32, ptr %p
  %w = load i32, ptr %p
  %x = load i32, ptr %p
  ret i32 %u
}
define i32 @tgt_second_load_has_range(ptr %p) {
  %u = load i32, ptr %p
  %v = load i32, ptr %p, !range !7
  ret i32 %v
}

; expect: incorrect
define i32 @src_second_load_is_noundef(ptr %p) {
  %u = load i32, ptr %p
  %w = load i32, ptr %p
  %x = load i32, ptr %p
  ret i32 %u
}
define i32 @tgt_second_load_is_noundef(ptr %p) {
  %u = load i32, ptr %p
  %v = load i32, ptr %p, !noundef !8
  ret i32 %v
}

; expect: incorrect
define i32 @src_second_load_is_more_aligned(ptr %p) {
  %u = load i32, ptr %p
  %w = load i32, ptr %p
  %x = load i32, ptr %p
  ret i32 %u
}
define i32 @tgt_second_load_is_more_aligned(ptr %p) {
  %u = load i32, ptr %p
  %v = load i32, ptr %p, align 8
  ret i32 %v
}

; expect: proved
define i8 @src_constant_string() {
  %p = getelementptr i8, ptr @text, i64 1
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_constant_string() {
  ret i8 98
}

; expect: incorrect
define i8 @src_variable_string() {
  %p = getelementptr i8, ptr @draft, i64 1
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_variable_string() {
  ret i8 98
}

; expect: incorrect
define i8 @src_string_at_any_index(i64 %i) {
  %p = getelementptr i8, ptr @text, i64 %i
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_string_at_any_index(i64 %i) {
  ret i8 97
}

; expect: proved
define void @src_overwritten_on_both_arms(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %a, label %b
a:
  store i32 3, ptr %p
  ret void
b:
  store i32 2, ptr %p
  ret void
}
define void @tgt_overwritten_on_both_arms(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  store i32 3, ptr %p
  ret void
b:
  store i32 2, ptr %p
  ret void
}

; expect: incorrect
define void @src_overwritten_on_one_arm(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %a, label %b
a:
  ret void
b:
  store i32 2, ptr %p
  ret void
}
define void @tgt_overwritten_on_one_arm(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  ret void
b:
  store i32 2, ptr %p
  ret void
}

; expect: incorrect
define void @src_read_before_overwritten(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  %v = load i32, ptr %q
  store i32 %v, ptr %p
  ret void
}
define void @tgt_read_before_overwritten(ptr %p, ptr %q, i1 %c) {
entry:
  %v = load i32, ptr %q
  store i32 %v, ptr %p
  ret void
}

; expect: incorrect
define void @src_call_before_overwritten(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  call void @act()
  store i32 2, ptr %p
  ret void
}
define void @tgt_call_before_overwritten(ptr %p, ptr %q, i1 %c) {
entry:
  call void @act()
  store i32 2, ptr %p
  ret void
}

; expect: incorrect
define void @src_partly_overwritten(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  store i16 2, ptr %p, align 4
  ret void
}
define void @tgt_partly_overwritten(ptr %p, ptr %q, i1 %c) {
entry:
  store i16 2, ptr %p, align 4
  ret void
}

; expect: proved
define i32 @src_promoted(i32 %x, i1 %c) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s
  br i1 %c, label %arm, label %join
arm:
  store i32 5, ptr %s
  call void @act()
  br label %join
join:
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_promoted(i32 %x, i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  call void @act()
  br label %join
join:
  %v = phi i32 [ %x, %entry ], [ 5, %arm ]
  ret i32 %v
}

; expect: incorrect
define i32 @src_promoted_wrongly(i32 %x, i1 %c) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s
  br i1 %c, label %arm, label %join
arm:
  store i32 5, ptr %s
  call void @act()
  br label %join
join:
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_promoted_wrongly(i32 %x, i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  call void @act()
  br label %join
join:
  %v = phi i32 [ %x, %entry ], [ %x, %arm ]
  ret i32 %v
}

; expect: incorrect
define i32 @src_promoted_past_byte(i32 %x, i1 %c) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s
  br i1 %c, label %arm, label %join
arm:
  store i8 5, ptr %s
  call void @act()
  br label %join
join:
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_promoted_past_byte(i32 %x, i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  call void @act()
  br label %join
join:
  %v = phi i32 [ %x, %entry ], [ %x, %arm ]
  ret i32 %v
}

; expect: incorrect
define i32 @src_promoted_past_fill(i32 %x, i1 %c) {
entry:
  %s = alloca i32
  store i32 %x, ptr %s
  br i1 %c, label %arm, label %join
arm:
  call void @llvm.memset.p0.i64(ptr %s, i8 0, i64 1, i1 false)
  call void @act()
  br label %join
join:
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_promoted_past_fill(i32 %x, i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  call void @act()
  br label %join
join:
  %v = phi i32 [ %x, %entry ], [ %x, %arm ]
  ret i32 %v
}

; expect: incorrect
define i32 @src_unwritten_slot_is_not_poison() {
  %s = alloca i32
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_unwritten_slot_is_not_poison() {
  ret i32 poison
}

; expect: proved
define void @src_tail_before_escape() {
  %s = alloca i32
  call void @act()
  call void @take(ptr %s)
  ret void
}
define void @tgt_tail_before_escape() {
  %s = alloca i32
  tail call void @act()
  call void @take(ptr %s)
  ret void
}

; expect: incorrect
define void @src_tail_after_escape() {
  %s = alloca i32
  call void @take(ptr %s)
  call void @act()
  ret void
}
define void @tgt_tail_after_escape() {
  %s = alloca i32
  call void @take(ptr %s)
  tail call void @act()
  ret void
}

; expect: incorrect
define void @src_tail_after_earlier_iteration(i1 %c) {
entry:
  %s = alloca i32
  br label %loop
loop:
  call void @act()
  call void @take(ptr %s)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_tail_after_earlier_iteration(i1 %c) {
entry:
  %s = alloca i32
  br label %loop
loop:
  tail call void @act()
  call void @take(ptr %s)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_equal_pointer_in_bounds(ptr noundef %p, ptr noundef readonly %q) {
entry:
  %a = getelementptr inbounds i8, ptr %p, i64 1
  %b = getelementptr inbounds i8, ptr %q, i64 1
  %c = getelementptr inbounds i8, ptr %p, i64 2
  %d = getelementptr inbounds i8, ptr %q, i64 2
  %e = icmp eq ptr %c, %d
  %f = icmp eq ptr %a, %b
  %same = and i1 %e, %f
  br i1 %same, label %arm, label %exit
arm:
  store i8 1, ptr %a
  br label %exit
exit:
  ret void
}
define void @tgt_equal_pointer_in_bounds(ptr noundef %p, ptr noundef readonly %q) {
entry:
  %a = getelementptr inbounds i8, ptr %p, i64 1
  %b = getelementptr inbounds i8, ptr %q, i64 1
  %c = getelementptr inbounds i8, ptr %p, i64 2
  %d = getelementptr inbounds i8, ptr %q, i64 2
  %e = icmp eq ptr %c, %d
  %f = icmp eq ptr %a, %b
  %same = and i1 %e, %f
  br i1 %same, label %arm, label %exit
arm:
  store i8 1, ptr %b
  br label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_equal_to_global(ptr noundef readonly %q) {
entry:
  %a = getelementptr inbounds i8, ptr @draft, i64 1
  %b = getelementptr inbounds i8, ptr %q, i64 1
  %c = getelementptr inbounds i8, ptr @draft, i64 2
  %d = getelementptr inbounds i8, ptr %q, i64 2
  %e = icmp eq ptr %c, %d
  %f = icmp eq ptr %a, %b
  %same = and i1 %e, %f
  br i1 %same, label %arm, label %exit
arm:
  store i8 1, ptr %a
  br label %exit
exit:
  ret void
}
define void @tgt_equal_to_global(ptr noundef readonly %q) {
entry:
  %a = getelementptr inbounds i8, ptr @draft, i64 1
  %b = getelementptr inbounds i8, ptr %q, i64 1
  %c = getelementptr inbounds i8, ptr @draft, i64 2
  %d = getelementptr inbounds i8, ptr %q, i64 2
  %e = icmp eq ptr %c, %d
  %f = icmp eq ptr %a, %b
  %same = and i1 %e, %f
  br i1 %same, label %arm, label %exit
arm:
  store i8 1, ptr %b
  br label %exit
exit:
  ret void
}

; expect: proved
define void @src_sunk_store(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @act()
  store i32 1, ptr %p
  br label %join
b:
  store i32 2, ptr %p
  br label %join
join:
  call void @act()
  ret void
}
define void @tgt_sunk_store(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @act()
  br label %join
b:
  br label %join
join:
  %v = phi i32 [ 1, %a ], [ 2, %b ]
  store i32 %v, ptr %p
  call void @act()
  ret void
}

; expect: incorrect
define void @src_sunk_store_swapped(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @act()
  store i32 1, ptr %p
  br label %join
b:
  store i32 2, ptr %p
  br label %join
join:
  call void @act()
  ret void
}
define void @tgt_sunk_store_swapped(ptr %p, i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @act()
  br label %join
b:
  br label %join
join:
  %v = phi i32 [ 2, %a ], [ 1, %b ]
  store i32 %v, ptr %p
  call void @act()
  ret void
}

; expect: proved
define void @src_nounwind_from_function() nounwind {
  call void @act()
  ret void
}
define void @tgt_nounwind_from_function() nounwind {
  call void @act() nounwind
  ret void
}

; expect: incorrect
define void @src_nounwind_from_nowhere() {
  call void @act()
  ret void
}
define void @tgt_nounwind_from_nowhere() {
  call void @act() nounwind
  ret void
}

; expect: proved
define i32 @src_hoisted(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %p, !tbaa !4
  store float 1.0, ptr %q, !tbaa !5
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}
define i32 @tgt_hoisted(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  %v = load i32, ptr %p, !tbaa !4
  br label %loop
loop:
  store float 1.0, ptr %q, !tbaa !5
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

; expect: incorrect
define i32 @src_hoisted_past_aliasing_store(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %p, !tbaa !4
  store float 1.0, ptr %q, !tbaa !6
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}
define i32 @tgt_hoisted_past_aliasing_store(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  %v = load i32, ptr %p, !tbaa !4
  br label %loop
loop:
  store float 1.0, ptr %q, !tbaa !6
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

; expect: incorrect
define i32 @src_hoisted_past_exit(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %early, label %body
early:
  ret i32 0
body:
  %v = load i32, ptr %p, !tbaa !4
  store float 1.0, ptr %q, !tbaa !5
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}
define i32 @tgt_hoisted_past_exit(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  %v = load i32, ptr %p, !tbaa !4
  br label %loop
loop:
  br i1 %c, label %early, label %body
early:
  ret i32 0
body:
  store float 1.0, ptr %q, !tbaa !5
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

; expect: incorrect
define i32 @src_hoisted_past_spin(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  br label %spin
spin:
  br i1 %c, label %spin, label %body
body:
  %v = load i32, ptr %p, !tbaa !4
  store float 1.0, ptr %q, !tbaa !5
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}
define i32 @tgt_hoisted_past_spin(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  %v = load i32, ptr %p, !tbaa !4
  br label %loop
loop:
  br label %spin
spin:
  br i1 %c, label %spin, label %body
body:
  store float 1.0, ptr %q, !tbaa !5
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

; expect: incorrect
define i32 @src_hoisted_past_reader(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  br label %loop
loop:
  call void @stall()
  %v = load i32, ptr %p, !tbaa !4
  store float 1.0, ptr %q, !tbaa !5
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}
define i32 @tgt_hoisted_past_reader(ptr %p, ptr %q, i32 %n, i1 %c) {
entry:
  %v = load i32, ptr %p, !tbaa !4
  br label %loop
loop:
  call void @stall()
  store float 1.0, ptr %q, !tbaa !5
  %again = icmp ne i32 %v, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{i32 0, i32 10}
!8 = !{}

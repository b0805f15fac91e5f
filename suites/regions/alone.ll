; Wrong pairs in which each region, taken alone, may look right.
; `cargo test -p refines-check regions` also checks each of these pairs region by region.

declare void @act()
declare i1 @more()
declare i8 @get()
declare void @use(i8)
declare void @usef(float)
declare float @getf()
declare void @take(ptr)
declare void @look(ptr) memory(none) nounwind willreturn
declare i8 @peek() memory(read) nounwind willreturn
declare i32 @personality(...)
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
@g = global i8 0
@held = global ptr null
@table = constant ptr @g
@addresses = constant ptr inttoptr (i64 4096 to ptr)

; expect: incorrect
define void @src_invoke_result_in_loop() personality ptr @personality {
entry:
  %v = invoke i8 @get() to label %loop unwind label %pad
loop:
  call void @use(i8 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define void @tgt_invoke_result_in_loop() personality ptr @personality {
entry:
  %w = invoke i8 @get() to label %loop unwind label %pad
loop:
  call void @use(i8 7)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; expect: incorrect
define i8 @src_invoke_result_after_loop(i8 %x) personality ptr @personality {
entry:
  %v = invoke i8 @get() to label %loop unwind label %pad
loop:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %v
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}
define i8 @tgt_invoke_result_after_loop(i8 %x) personality ptr @personality {
entry:
  %w = invoke i8 @get() to label %loop unwind label %pad
loop:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %x
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; expect: incorrect
define void @src_slot_takes_alignment(i1 %c) {
entry:
  %a = alloca i8
  store ptr %a, ptr @held
  %v = load ptr, ptr @held, !align !3
  br i1 %c, label %then, label %else
then:
  store ptr %v, ptr @held
  ret void
else:
  ret void
}
define void @tgt_slot_takes_alignment(i1 %c) {
entry:
  %a = alloca i8
  store ptr %a, ptr @held
  br i1 %c, label %then, label %else
then:
  store ptr %a, ptr @held
  %w = load i8, ptr %a, align 64
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_empty_load_nonnull(i1 %c, ptr %p) {
entry:
  %v = load {}, ptr %p
  br i1 %c, label %then, label %else
then:
  %n = icmp eq ptr %p, null
  %z = zext i1 %n to i8
  call void @use(i8 %z)
  ret void
else:
  ret void
}
define void @tgt_empty_load_nonnull(i1 %c, ptr %p) {
entry:
  %v = load {}, ptr %p
  br i1 %c, label %then, label %else
then:
  %n = icmp eq ptr %p, null
  %z = zext i1 %n to i8
  call void @use(i8 0)
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_empty_store_noundef(i1 %c, ptr %p) {
entry:
  store [0 x i8] poison, ptr %p
  br i1 %c, label %then, label %else
then:
  call void @take(ptr %p)
  ret void
else:
  ret void
}
define void @tgt_empty_store_noundef(i1 %c, ptr %p) {
entry:
  store [0 x i8] poison, ptr %p
  br i1 %c, label %then, label %else
then:
  call void @take(ptr noundef %p)
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_later_range_is_empty(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @use(i8 1)
  %v = call noundef range(i8 0, 0) i8 @get()
  %w = add i8 %v, 1
  call void @use(i8 %w)
  ret void
else:
  ret void
}
define void @tgt_later_range_is_empty(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @use(i8 2)
  %v = call noundef range(i8 0, 0) i8 @get()
  %w = add i8 %v, 1
  call void @use(i8 %v)
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_later_promise_is_empty(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @use(i8 1)
  %v = call noundef nofpclass(all) float @getf()
  call void @usef(float %v)
  ret void
else:
  ret void
}
define void @tgt_later_promise_is_empty(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @use(i8 2)
  %v = call noundef nofpclass(all) float @getf()
  call void @usef(float 0.0)
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_progress_on_outer_loop(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define void @tgt_progress_on_outer_loop(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %d, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

; expect: incorrect
define void @src_progress_on_inner_loop(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define void @tgt_progress_on_inner_loop(i1 noundef %c, i1 noundef %d) {
entry:
  call void @act()
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch, !llvm.loop !0
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_progress_irreducible(i1 noundef %c, i1 noundef %d) {
entry:
  br i1 %c, label %a, label %b
a:
  store i8 1, ptr @g
  br label %b
b:
  store i8 2, ptr @g
  br i1 %d, label %a, label %exit
exit:
  ret void
}
define void @tgt_progress_irreducible(i1 noundef %c, i1 noundef %d) {
entry:
  br i1 %c, label %a, label %b
a:
  store i8 1, ptr @g
  br label %b, !llvm.loop !0
b:
  store i8 2, ptr @g
  br i1 %d, label %a, label %exit, !llvm.loop !0
exit:
  ret void
}

; expect: incorrect
define void @src_partly_undef_byte_past_call(i1 %c) {
entry:
  %a = alloca i8
  %low = and i8 undef, 1
  store i8 %low, ptr %a
  br i1 %c, label %then, label %else
then:
  call void @act()
  %v = load i8, ptr %a
  %high = lshr i8 %v, 1
  switch i8 %high, label %else []
else:
  ret void
}
define void @tgt_partly_undef_byte_past_call(i1 %c) {
entry:
  %a = alloca i8
  %low = and i8 undef, 1
  store i8 %low, ptr %a
  br i1 %c, label %then, label %else
then:
  call void @act()
  %v = load i8, ptr %a
  %high = lshr i8 %v, 1
  switch i8 %v, label %else []
else:
  ret void
}

; expect: incorrect
define void @src_partly_undef_byte_past_fence(i1 %c) {
entry:
  %a = alloca i8
  %low = and i8 undef, 1
  store i8 %low, ptr %a
  br i1 %c, label %then, label %else
then:
  fence seq_cst
  %v = load i8, ptr %a
  %high = lshr i8 %v, 1
  switch i8 %high, label %else []
else:
  ret void
}
define void @tgt_partly_undef_byte_past_fence(i1 %c) {
entry:
  %a = alloca i8
  %low = and i8 undef, 1
  store i8 %low, ptr %a
  br i1 %c, label %then, label %else
then:
  fence seq_cst
  %v = load i8, ptr %a
  %high = lshr i8 %v, 1
  switch i8 %v, label %else []
else:
  ret void
}

; expect: incorrect
define void @src_partly_undef_address(i1 %c, ptr noundef readonly %p) {
entry:
  %low = and i64 undef, 1
  %q = getelementptr i8, ptr null, i64 %low
  br i1 %c, label %then, label %else
then:
  %v = ptrtoint ptr %q to i64
  %high = lshr i64 %v, 1
  switch i64 %high, label %else []
else:
  ret void
}
define void @tgt_partly_undef_address(i1 %c, ptr noundef readonly %p) {
entry:
  %low = and i64 undef, 1
  %q = getelementptr i8, ptr null, i64 %low
  br i1 %c, label %then, label %else
then:
  %v = ptrtoint ptr %q to i64
  %high = lshr i64 %v, 1
  switch i64 %v, label %else []
else:
  ret void
}

; expect: incorrect
define i8 @src_tail_on_earlier_call(i1 %c) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br i1 %c, label %then, label %else
then:
  store ptr %a, ptr @held
  %v = call i8 @peek()
  store ptr null, ptr @held
  %w = tail call i8 @peek()
  %s = add i8 %v, %w
  ret i8 %s
else:
  ret i8 0
}
define i8 @tgt_tail_on_earlier_call(i1 %c) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br i1 %c, label %then, label %else
then:
  store ptr %a, ptr @held
  %v = tail call i8 @peek()
  store ptr null, ptr @held
  %w = tail call i8 @peek()
  %s = add i8 %v, %w
  ret i8 %s
else:
  ret i8 0
}

; expect: incorrect
define ptr @src_tag_on_new_object(i1 %c) {
entry:
  %p = call ptr @malloc(i64 4)
  store i8 1, ptr %p
  br i1 %c, label %then, label %else
then:
  store i8 2, ptr %p, !tbaa !11
  ret ptr %p
else:
  ret ptr %p
}
define ptr @tgt_tag_on_new_object(i1 %c) {
entry:
  %p = call ptr @malloc(i64 4)
  store i8 1, ptr %p, !tbaa !10
  br i1 %c, label %then, label %else
then:
  store i8 2, ptr %p, !tbaa !11
  ret ptr %p
else:
  ret ptr %p
}

; expect: incorrect
define void @src_wildcard_constant(i1 %c) {
entry:
  br i1 %c, label %a, label %join
a:
  call void @act()
  br label %join
join:
  %p = phi ptr [ inttoptr (i64 4096 to ptr), %a ], [ inttoptr (i64 8192 to ptr), %entry ]
  %q = getelementptr i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %p, i64 2
  %u = load i8, ptr %p
  %v = load i8, ptr %r
  ret void
}
define void @tgt_wildcard_constant(i1 %c) {
entry:
  br i1 %c, label %a, label %join
a:
  call void @act()
  br label %join
join:
  %p = phi ptr [ inttoptr (i64 4096 to ptr), %a ], [ inttoptr (i64 8192 to ptr), %entry ]
  %q = getelementptr i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %p, i64 2
  %u = load i8, ptr %p
  %v = load i8, ptr %r
  %w = load i8, ptr %q
  ret void
}

; expect: incorrect
define void @src_wildcard_through_memory(i1 %c) {
entry:
  store ptr inttoptr (i64 4096 to ptr), ptr @held
  br i1 %c, label %then, label %else
then:
  %p = load ptr, ptr @held
  %q = getelementptr i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %p, i64 2
  %u = load i8, ptr %p
  %v = load i8, ptr %r
  ret void
else:
  ret void
}
define void @tgt_wildcard_through_memory(i1 %c) {
entry:
  store ptr inttoptr (i64 4096 to ptr), ptr @held
  br i1 %c, label %then, label %else
then:
  %p = load ptr, ptr @held
  %q = getelementptr i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %p, i64 2
  %u = load i8, ptr %p
  %v = load i8, ptr %r
  %w = load i8, ptr %q
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_wildcard_from_table(i1 %c) {
entry:
  %p = load ptr, ptr @addresses
  store ptr %p, ptr @held
  call void @look(ptr %p)
  br i1 %c, label %then, label %else
then:
  %q = getelementptr i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %p, i64 2
  %u = load i8, ptr %p
  %v = load i8, ptr %r
  ret void
else:
  ret void
}
define void @tgt_wildcard_from_table(i1 %c) {
entry:
  %p = load ptr, ptr @addresses
  store ptr %p, ptr @held
  call void @look(ptr %p)
  br i1 %c, label %then, label %else
then:
  %q = getelementptr i8, ptr %p, i64 1
  %r = getelementptr i8, ptr %p, i64 2
  %u = load i8, ptr %p
  %v = load i8, ptr %r
  %w = load i8, ptr %q
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_readnone_loaded(i1 %c, ptr readnone %p) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @look(ptr dereferenceable(1) %p)
  ret void
else:
  ret void
}
define void @tgt_readnone_loaded(i1 %c, ptr readnone %p) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @look(ptr dereferenceable(1) %p)
  %v = load i8, ptr %p
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_memory_none_loaded(i1 %c, ptr %p) memory(none) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @look(ptr dereferenceable(1) %p)
  ret void
else:
  ret void
}
define void @tgt_memory_none_loaded(i1 %c, ptr %p) memory(none) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @look(ptr dereferenceable(1) %p)
  %v = load i8, ptr %p
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_variable_loaded_through_constant(i1 %c) memory(none) {
entry:
  br i1 %c, label %then, label %else
then:
  ret void
else:
  ret void
}
define void @tgt_variable_loaded_through_constant(i1 %c) memory(none) {
entry:
  br i1 %c, label %then, label %else
then:
  %p = load ptr, ptr @table
  %v = load i8, ptr %p
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_variable_copied_through_constant(i1 %c) memory(read, inaccessiblemem: readwrite) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  ret void
else:
  ret void
}
define void @tgt_variable_copied_through_constant(i1 %c) memory(read, inaccessiblemem: readwrite) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %p = load ptr, ptr @table
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_readonly_equal_by_bytes(i1 %c, ptr noundef readonly %p, ptr noundef %q) {
entry:
  br i1 %c, label %then, label %else
then:
  store i8 1, ptr %q
  %a = load i8, ptr %p, !noundef !2
  store i8 2, ptr %q
  %b = load i8, ptr %p, !noundef !2
  %same = icmp ne i8 %a, %b
  %r = select i1 %same, ptr %p, ptr %q
  store i8 3, ptr %q
  ret void
else:
  ret void
}
define void @tgt_readonly_equal_by_bytes(i1 %c, ptr noundef readonly %p, ptr noundef %q) {
entry:
  br i1 %c, label %then, label %else
then:
  store i8 1, ptr %q
  %a = load i8, ptr %p, !noundef !2
  store i8 2, ptr %q
  %b = load i8, ptr %p, !noundef !2
  %same = icmp ne i8 %a, %b
  %r = select i1 %same, ptr %p, ptr %q
  store i8 3, ptr %r
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_copy_after_lifetime(i1 %c) {
entry:
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  br i1 %c, label %then, label %else
then:
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = load i8, ptr %a
  ret void
else:
  ret void
}
define void @tgt_copy_after_lifetime(i1 %c) {
entry:
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  br i1 %c, label %then, label %else
then:
  store i8 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  %v = load i8, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %a, i64 1, i1 false)
  ret void
else:
  ret void
}

; expect: incorrect
define void @src_dead_alloca_poison_count(i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  ret void
else:
  ret void
}
define void @tgt_dead_alloca_poison_count(i1 %c) {
entry:
  %a = alloca i8, i32 poison
  br i1 %c, label %then, label %else
then:
  call void @act()
  ret void
else:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{}
!3 = !{i64 64}
!7 = !{!"root"}
!8 = !{!"int", !7, i64 0}
!9 = !{!"float", !7, i64 0}
!10 = !{!8, !8, i64 0}
!11 = !{!9, !9, i64 0}

; The promises that a target makes. Only the pairs named `wrong` differ.

@shared = global i32 0
@slot = global ptr null
@table = constant i32 7

declare void @any()
declare void @use(ptr)
declare void @ticks() nounwind willreturn
declare i32 @hash(ptr) memory(none) nounwind willreturn
declare ptr @same(ptr) memory(none) nounwind willreturn
declare ptr @stpcpy(ptr, ptr)
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

; A global is no argument memory.
define void @src_wrong_memory_write(ptr %p) {
  store i32 1, ptr @shared
  ret void
}
define void @tgt_wrong_memory_write(ptr %p) memory(argmem: readwrite) {
  store i32 1, ptr @shared
  ret void
}

; Locals do not count.
define void @src_memory_write(ptr %p) {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 1, ptr %p
  ret void
}
define void @tgt_memory_write(ptr %p) memory(argmem: write) {
  %a = alloca i32
  store i32 1, ptr %a
  store i32 1, ptr %p
  ret void
}

; A read that is not allowed gives poison.
define i32 @src_wrong_memory_read() {
  %v = load i32, ptr @shared
  ret i32 %v
}
define i32 @tgt_wrong_memory_read() memory(none) {
  %v = load i32, ptr @shared
  ret i32 %v
}

; That does no harm to an unused one, and constants may be read.
define i32 @src_memory_read() {
  %u = load i32, ptr @shared
  %v = load i32, ptr @table
  ret i32 %v
}
define i32 @tgt_memory_read() memory(none) {
  %u = load i32, ptr @shared
  %v = load i32, ptr @table
  ret i32 %v
}

; The callee may have effects.
define void @src_wrong_memory_of_call() {
  call void @any()
  ret void
}
define void @tgt_wrong_memory_of_call() {
  call void @any() memory(read)
  ret void
}

; Not in a function that has none.
define void @src_memory_of_call() memory(read) {
  call void @any()
  ret void
}
define void @tgt_memory_of_call() memory(read) {
  call void @any() memory(read)
  ret void
}

; The callee may write through the argument.
define void @src_wrong_readonly(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_wrong_readonly(ptr readonly %p) {
  call void @use(ptr %p)
  ret void
}

; This one may not, nor keep it.
define void @src_readonly(ptr %p) {
  call void @use(ptr readonly captures(none) %p)
  call void @any()
  ret void
}
define void @tgt_readonly(ptr readonly captures(none) %p) {
  call void @use(ptr readonly captures(none) %p)
  call void @any()
  ret void
}

; The callee may return its argument.
define void @src_wrong_readonly_returned(ptr %p) {
  %q = call ptr @same(ptr %p)
  store i32 1, ptr %q
  ret void
}
define void @tgt_wrong_readonly_returned(ptr readonly %p) {
  %q = call ptr @same(ptr %p)
  store i32 1, ptr %q
  ret void
}

; That would capture it.
define void @src_readonly_not_returned(ptr %p) {
  %q = call ptr @same(ptr captures(none) %p)
  store i32 1, ptr %q
  ret void
}
define void @tgt_readonly_not_returned(ptr readonly %p) {
  %q = call ptr @same(ptr captures(none) %p)
  store i32 1, ptr %q
  ret void
}

; The callee may capture the address.
define void @src_wrong_captures_call(ptr %p) {
  call void @use(ptr captures(address) %p)
  ret void
}
define void @tgt_wrong_captures_call(ptr captures(none) %p) {
  call void @use(ptr captures(address) %p)
  ret void
}

; The header may say so.
define void @src_captures_call(ptr %p) {
  call void @use(ptr captures(address) %p)
  ret void
}
define void @tgt_captures_call(ptr captures(address) %p) {
  call void @use(ptr captures(address) %p)
  ret void
}

; The caller finds the pointer.
define void @src_wrong_captures_store(ptr %p) {
  store ptr %p, ptr @slot
  ret void
}
define void @tgt_wrong_captures_store(ptr captures(address) %p) {
  store ptr %p, ptr @slot
  ret void
}

; Here it is gone by then.
define void @src_captures_store(ptr %p) {
  store ptr %p, ptr @slot
  store ptr null, ptr @slot
  ret void
}
define void @tgt_captures_store(ptr captures(none) %p) {
  store ptr %p, ptr @slot
  store ptr null, ptr @slot
  ret void
}

; The result tells of the address.
define i32 @src_wrong_captures_hash(ptr %p) {
  %h = call i32 @hash(ptr %p)
  ret i32 %h
}
define i32 @tgt_wrong_captures_hash(ptr captures(none) %p) {
  %h = call i32 @hash(ptr %p)
  ret i32 %h
}

; LLVM takes any value for poison.
define ptr @src_captures_for_poison(ptr captures(none) %p) {
  ret ptr poison
}
define ptr @tgt_captures_for_poison(ptr captures(none) %p) {
  ret ptr %p
}

; A volatile access shows its address.
define void @src_wrong_captures_volatile(ptr %p) {
  %v = load volatile i32, ptr %p
  ret void
}
define void @tgt_wrong_captures_volatile(ptr captures(none) %p) {
  %v = load volatile i32, ptr %p
  ret void
}

; The two arguments may be equal.
define void @src_wrong_noalias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q
  ret void
}
define void @tgt_wrong_noalias(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q
  ret void
}

; That does not matter if nothing is written.
define void @src_noalias(ptr %p, ptr %q) {
  %u = load i32, ptr %p
  %v = load i32, ptr %q
  ret void
}
define void @tgt_noalias(ptr noalias %p, ptr %q) {
  %u = load i32, ptr %p
  %v = load i32, ptr %q
  ret void
}

; The ranges of a `memmove` may overlap.
define void @src_wrong_noalias_move(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}
define void @tgt_wrong_noalias_move(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr noalias %p, ptr noalias %q, i64 4, i1 false)
  ret void
}

; The callee may throw.
define void @src_wrong_nounwind() {
  call void @any()
  ret void
}
define void @tgt_wrong_nounwind() nounwind {
  call void @any()
  ret void
}

; It may never return.
define void @src_wrong_willreturn() {
  call void @any()
  ret void
}
define void @tgt_wrong_willreturn() willreturn {
  call void @any()
  ret void
}

; It may free an object.
define void @src_wrong_nofree() {
  call void @any()
  ret void
}
define void @tgt_wrong_nofree() nofree {
  call void @any()
  ret void
}

; It may free its argument.
define void @src_wrong_nofree_argument(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt_wrong_nofree_argument(ptr nofree %p) {
  call void @use(ptr %p)
  ret void
}

; Not one that it only reads.
define void @src_nofree_argument(ptr %p) {
  call void @use(ptr readonly captures(none) %p)
  ret void
}
define void @tgt_nofree_argument(ptr nofree %p) {
  call void @use(ptr readonly captures(none) %p)
  ret void
}

; It may synchronise.
define void @src_wrong_nosync_call() {
  call void @any()
  ret void
}
define void @tgt_wrong_nosync_call() nosync {
  call void @any()
  ret void
}

; This one does none of that.
define void @src_from_call() {
  call void @any() nofree nosync nounwind willreturn
  ret void
}
define void @tgt_from_call() nofree nosync nounwind willreturn {
  call void @any() nofree nosync nounwind willreturn
  ret void
}

; A fence synchronises.
define void @src_wrong_nosync() {
  fence seq_cst
  ret void
}
define void @tgt_wrong_nosync() nosync {
  fence seq_cst
  ret void
}

; One for a single thread does not.
define void @src_nosync() {
  fence syncscope("singlethread") seq_cst
  ret void
}
define void @tgt_nosync() nosync {
  fence syncscope("singlethread") seq_cst
  ret void
}

; `stpcpy` returns the end of the string.
define void @src_wrong_returned(ptr %p) {
  %s = alloca i16
  store i16 97, ptr %s
  %e = call ptr @stpcpy(ptr %p, ptr %s)
  ret void
}
define void @tgt_wrong_returned(ptr %p) {
  %s = alloca i16
  store i16 97, ptr %s
  %e = call ptr @stpcpy(ptr returned %p, ptr %s)
  ret void
}

; Two of the bytes are not written.
define void @src_wrong_initializes(ptr %p) {
  store i16 1, ptr %p
  ret void
}
define void @tgt_wrong_initializes(ptr initializes((0, 4)) %p) {
  store i16 1, ptr %p
  ret void
}

; The first write must be a plain one.
define void @src_wrong_initializes_volatile(ptr %p) {
  store volatile i32 1, ptr %p
  ret void
}
define void @tgt_wrong_initializes_volatile(ptr initializes((0, 4)) %p) {
  store volatile i32 1, ptr %p
  ret void
}

; A later one need not.
define void @src_initializes(ptr %p) {
  store i32 0, ptr %p
  store volatile i32 1, ptr %p
  ret void
}
define void @tgt_initializes(ptr initializes((0, 4)) %p) {
  store i32 0, ptr %p
  store volatile i32 1, ptr %p
  ret void
}

; The memory changes after the load.
define void @src_wrong_invariant(ptr %p) {
  %v = load i32, ptr %p
  store i32 0, ptr %p
  ret void
}
define void @tgt_wrong_invariant(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !2
  store i32 0, ptr %p
  ret void
}

; Other bytes of the object may.
define void @src_invariant(ptr %p) {
  %v = load i32, ptr %p
  %q = getelementptr i32, ptr %p, i64 1
  store i32 0, ptr %q
  ret void
}
define void @tgt_invariant(ptr %p) {
  %v = load i32, ptr %p, !invariant.load !2
  %q = getelementptr i32, ptr %p, i64 1
  store i32 0, ptr %q
  ret void
}

; The start moves above the store.
define void @src_wrong_invariant_start() {
  store i32 1, ptr @shared
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr @shared)
  ret void
}
define void @tgt_wrong_invariant_start() {
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr @shared)
  store i32 1, ptr @shared
  ret void
}

; The store comes after the end.
define void @src_invariant_ended() {
  store i32 1, ptr @shared
  ret void
}
define void @tgt_invariant_ended() {
  %t = call ptr @llvm.invariant.start.p0(i64 4, ptr @shared)
  call void @llvm.invariant.end.p0(ptr %t, i64 4, ptr @shared)
  store i32 1, ptr @shared
  ret void
}

; An even counter never meets an odd bound.
define void @src_wrong_loop_deleted(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_wrong_loop_deleted(i32 %n) {
  ret void
}

; The same in the target.
define void @src_wrong_loop_added(i32 %n) {
  ret void
}
define void @tgt_wrong_loop_added(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An odd one does, long after the run is cut off.
define void @src_long_loop_deleted(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, -1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_long_loop_deleted(i32 %n) {
  ret void
}

; This one overflows in the end, and branches on poison.
define void @src_overflowing_loop_deleted(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_overflowing_loop_deleted(i32 %n) {
  ret void
}

; A function that must make progress has UB.
define void @src_progress_of_function(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_progress_of_function(i32 %n) mustprogress {
  ret void
}

; So has such a loop.
define void @src_progress_of_loop(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}
define void @tgt_progress_of_loop(i32 %n) {
  ret void
}

; So the target may not add that promise.
define void @src_wrong_progress(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_wrong_progress(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; A volatile load is progress.
define void @src_progress_by_volatile(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load volatile i32, ptr @shared
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_progress_by_volatile(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load volatile i32, ptr @shared
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; An unordered one is not.
define void @src_no_progress_by_unordered(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load atomic i32, ptr @shared unordered, align 4
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_no_progress_by_unordered(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A call is progress, but does not end the loop.
define void @src_wrong_endless_willreturn(i32 %n) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @ticks()
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_wrong_endless_willreturn(i32 %n) mustprogress willreturn {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @ticks()
  %next = add i32 %i, 2
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{}

declare i32 @number(i32)
declare i32 @pure_number(i32) nounwind willreturn memory(none)

; The callee returns its argument, whether or not the target says so.
define i32 @src_returned_dropped(i32 %x) {
  %a = call i32 @number(i32 returned %x)
  %b = call i32 @pure_number(i32 returned %a)
  ret i32 %b
}
define i32 @tgt_returned_dropped(i32 %x) {
  %a = call i32 @number(i32 %x)
  %b = call i32 @pure_number(i32 %a)
  ret i32 %b
}

define i32 @src_returned_once(i32 %x) {
  %a = call i32 @pure_number(i32 %x)
  %b = call i32 @pure_number(i32 returned %x)
  ret i32 %a
}
define i32 @tgt_returned_once(i32 %x) {
  ret i32 %x
}

define i32 @src_wrong_returned_added() {
  %a = call i32 @number(i32 7)
  ret i32 %a
}
define i32 @tgt_wrong_returned_added() {
  %a = call i32 @number(i32 returned 7)
  ret i32 %a
}

declare noalias ptr @malloc(i64)

; An allocator writes inaccessible memory, so the source may have UB.
define i32 @src_allocates_under_memory() memory(argmem: read) {
  %p = call ptr @malloc(i64 4)
  ret i32 0
}
define i32 @tgt_allocates_under_memory() memory(argmem: read) {
  ret i32 1
}

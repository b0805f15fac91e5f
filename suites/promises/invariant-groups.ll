; Marked accesses through one pointer have one value. A laundered or stripped pointer is another pointer.

declare void @work(ptr)
declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn

; expect: proved
define i8 @src_forwarded(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_forwarded(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  ret i8 1
}

; expect: proved
define i8 @src_dropped(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_dropped(ptr %p) {
  store i8 1, ptr %p
  call void @work(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: incorrect
define i8 @src_forwarded_to_plain_load(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_forwarded_to_plain_load(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %v = load i8, ptr %p
  ret i8 1
}

; expect: incorrect
define i8 @src_forwarded_from_plain_store(ptr %p) {
  store i8 1, ptr %p
  call void @work(ptr %p)
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_forwarded_from_plain_store(ptr %p) {
  store i8 1, ptr %p
  call void @work(ptr %p)
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 1
}

; expect: incorrect
define i8 @src_forwarded_past_launder(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_forwarded_past_launder(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 1
}

; expect: incorrect
define i8 @src_forwarded_past_strip(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %q = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_forwarded_past_strip(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %q = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 1
}

; expect: incorrect
define i8 @src_launder_bypassed(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_launder_bypassed(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 %v
}

; expect: proved
define i8 @src_launder_bypassed_without_mark(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_launder_bypassed_without_mark(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; expect: incorrect
define i8 @src_launder_hidden_in_memory(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %slot = alloca ptr
  %l = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store ptr %l, ptr %slot
  %q = load ptr, ptr %slot
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_launder_hidden_in_memory(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  call void @work(ptr %p)
  %slot = alloca ptr
  %l = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store ptr %l, ptr %slot
  %q = load ptr, ptr %slot
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 1
}

; expect: incorrect
define i8 @src_forwarded_on_one_path(ptr %p, i1 %c) {
  br i1 %c, label %set, label %get
set:
  store i8 1, ptr %p, !invariant.group !0
  br label %get
get:
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_forwarded_on_one_path(ptr %p, i1 %c) {
  br i1 %c, label %set, label %get
set:
  store i8 1, ptr %p, !invariant.group !0
  br label %get
get:
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 1
}

; A caller's marked access may have had another value.
; expect: unknown, invariant.group
define i8 @src_invented(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_invented(ptr %p) {
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 %v
}

; expect: unknown, invariant.group
define i8 @src_moved_to_equal_pointer(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  store i8 1, ptr %p
  %v = load i8, ptr %q, !invariant.group !0
  ret i8 %v
}
define i8 @tgt_moved_to_equal_pointer(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  store i8 1, ptr %p
  %v = load i8, ptr %p, !invariant.group !0
  ret i8 %v
}

; expect: unknown, invariant.group
define void @src_marked_value_changed(ptr %p) {
  store i8 1, ptr %p, !invariant.group !0
  store i8 3, ptr %p
  ret void
}
define void @tgt_marked_value_changed(ptr %p) {
  store i8 2, ptr %p, !invariant.group !0
  store i8 3, ptr %p
  ret void
}

; expect: proved
define void @src_launders_merged(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %a)
  call void @work(ptr %b)
  ret void
}
define void @tgt_launders_merged(ptr %p) {
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %b)
  ret void
}

; expect: proved
define void @src_strip_of_launder(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = call ptr @llvm.strip.invariant.group.p0(ptr %a)
  call void @work(ptr %b)
  ret void
}
define void @tgt_strip_of_launder(ptr %p) {
  %b = call ptr @llvm.strip.invariant.group.p0(ptr %p)
  call void @work(ptr %b)
  ret void
}

; expect: unknown, invariant group
define void @src_given_unlaundered(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %a)
  call void @work(ptr %b)
  ret void
}
define void @tgt_given_unlaundered(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %a)
  call void @work(ptr %p)
  ret void
}

; expect: unknown, invariant group
define void @src_given_stripped(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %a)
  call void @work(ptr %b)
  ret void
}
define void @tgt_given_stripped(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = call ptr @llvm.strip.invariant.group.p0(ptr %a)
  call void @work(ptr %b)
  ret void
}

; expect: unknown, invariant group
define i8 @src_read_unlaundered(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %a)
  %r = call i8 @peek(ptr %b)
  ret i8 %r
}
define i8 @tgt_read_unlaundered(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %a)
  %r = call i8 @peek(ptr %p)
  ret i8 %r
}

; expect: unknown, invariant group
define ptr @src_returned_unlaundered(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  ret ptr %a
}
define ptr @tgt_returned_unlaundered(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  ret ptr %p
}

; expect: unknown, invariant group
define void @src_stored_unlaundered(ptr %p, ptr %out) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store ptr %a, ptr %out
  ret void
}
define void @tgt_stored_unlaundered(ptr %p, ptr %out) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  store ptr %p, ptr %out
  ret void
}

; expect: unknown, invariant group
define void @src_one_launder_for_two(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %a)
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %b)
  ret void
}
define void @tgt_one_launder_for_two(ptr %p) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %a)
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %a)
  ret void
}

; expect: proved
define void @src_launder_hoisted_from_branches(ptr %p, i1 %c) {
  br i1 %c, label %left, label %right
left:
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %a)
  ret void
right:
  %b = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %b)
  ret void
}
define void @tgt_launder_hoisted_from_branches(ptr %p, i1 %c) {
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %a)
  ret void
}

; expect: proved
define void @src_launder_in_loop(ptr %p, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %a)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_launder_in_loop(ptr %p, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %a)
  %next = sub i8 %i, -1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: unknown, invariant group
define void @src_launder_hoisted_from_loop(ptr %p, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @work(ptr %a)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_launder_hoisted_from_loop(ptr %p, i8 noundef %n) {
entry:
  %a = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  call void @work(ptr %a)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: unknown, invariant group
define void @src_strip_lost_around_loop(ptr %p, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %q = phi ptr [ %p, %entry ], [ %a, %head ]
  %a = call ptr @llvm.strip.invariant.group.p0(ptr %q)
  call void @work(ptr %q)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_strip_lost_around_loop(ptr %p, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %q = phi ptr [ %p, %entry ], [ %a, %head ]
  %a = call ptr @llvm.strip.invariant.group.p0(ptr %q)
  call void @work(ptr %p)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

!0 = !{}

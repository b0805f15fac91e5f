; Operations that move from the edges to past a phi, and phis that only tell which way a branch has gone.

declare void @act()
declare i1 @more()
declare void @use(i8)
declare void @wide(i32)
declare void @lanes(<2 x i8>, <2 x i8>)
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare i32 @personality(...)

; expect: proved
define void @src_load(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_load(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  %v = load i8, ptr %r
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_swapped(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_swapped(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %q, %then ], [ %p, %else ]
  %v = load i8, ptr %r
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_past_store(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  store i8 0, ptr %p
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_past_store(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  store i8 0, ptr %p
  %v = load i8, ptr %r
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_past_call(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @act()
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_past_call(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  call void @act()
  %v = load i8, ptr %r
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_past_free(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @free(ptr %p)
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_past_free(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  call void @free(ptr %p)
  %v = load i8, ptr %r
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_past_store_on_edge(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  store i8 0, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_past_store_on_edge(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  store i8 0, ptr %q
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  %v = load i8, ptr %r
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_gains_range(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_gains_range(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  %v = load i8, ptr %r, !range !0
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_gains_invariance(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  store i8 0, ptr %p
  ret void
}
define void @tgt_load_gains_invariance(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  %v = load i8, ptr %r, !invariant.load !1
  call void @use(i8 %v)
  store i8 0, ptr %p
  ret void
}

; expect: incorrect
define void @src_load_gains_alignment(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_gains_alignment(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  %v = load i8, ptr %r, align 2
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_becomes_volatile(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = load i8, ptr %p
  br label %done
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_becomes_volatile(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  %v = load volatile i8, ptr %r
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_load_past_invoke(ptr %p, ptr %q, i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %then, label %else
then:
  %a = load i8, ptr %p
  invoke void @act() to label %done unwind label %pad
pad:
  %e = landingpad i8 cleanup
  ret void
else:
  call void @use(i8 9)
  %b = load i8, ptr %q
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_load_past_invoke(ptr %p, ptr %q, i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %then, label %else
then:
  invoke void @act() to label %done unwind label %pad
pad:
  %e = landingpad i8 cleanup
  ret void
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi ptr [ %p, %then ], [ %q, %else ]
  %v = load i8, ptr %r
  call void @use(i8 %v)
  ret void
}

; expect: proved
define void @src_two_edges(i8 %x, i8 %y, i1 %c) {
entry:
  %a = xor i8 %x, 5
  switch i8 %x, label %else [ i8 0, label %done i8 1, label %done ]
else:
  call void @act()
  %b = xor i8 %y, 5
  br label %done
done:
  %v = phi i8 [ %a, %entry ], [ %a, %entry ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_two_edges(i8 %x, i8 %y, i1 %c) {
entry:
  switch i8 %x, label %else [ i8 0, label %done i8 1, label %done ]
else:
  call void @act()
  br label %done
done:
  %r = phi i8 [ %x, %entry ], [ %x, %entry ], [ %y, %else ]
  %v = xor i8 %r, 5
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_two_edges_other_operation(i8 %x, i8 %y, i1 %c) {
entry:
  %a = xor i8 %x, 5
  switch i8 %x, label %else [ i8 0, label %done i8 1, label %done ]
else:
  call void @act()
  %b = xor i8 %y, 5
  br label %done
done:
  %v = phi i8 [ %a, %entry ], [ %a, %entry ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_two_edges_other_operation(i8 %x, i8 %y, i1 %c) {
entry:
  switch i8 %x, label %else [ i8 0, label %done i8 1, label %done ]
else:
  call void @act()
  br label %done
done:
  %r = phi i8 [ %x, %entry ], [ %x, %entry ], [ %y, %else ]
  %v = or i8 %r, 5
  call void @use(i8 %v)
  ret void
}

; expect: proved
define void @src_addition(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = add i8 %x, 1
  br label %done
else:
  call void @use(i8 9)
  %b = add i8 %y, 1
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  %r = add i8 %v, -1
  call void @use(i8 %v)
  call void @use(i8 %r)
  ret void
}
define void @tgt_addition(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi i8 [ %x, %then ], [ %y, %else ]
  %v = add i8 %r, 1
  call void @use(i8 %v)
  call void @use(i8 %r)
  ret void
}

; expect: incorrect
define void @src_addition_gains_flag(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = add i8 %x, 1
  br label %done
else:
  call void @use(i8 9)
  %b = add i8 %y, 1
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  %r = add i8 %v, -1
  call void @use(i8 %v)
  call void @use(i8 %r)
  ret void
}
define void @tgt_addition_gains_flag(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi i8 [ %x, %then ], [ %y, %else ]
  %v = add nsw i8 %r, 1
  call void @use(i8 %v)
  call void @use(i8 %r)
  ret void
}

; expect: incorrect
define void @src_addition_not_undone(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = add i8 %x, 1
  br label %done
else:
  call void @use(i8 9)
  %b = add i8 %y, 1
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  %r = add i8 %v, -1
  call void @use(i8 %v)
  call void @use(i8 %r)
  ret void
}
define void @tgt_addition_not_undone(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi i8 [ %x, %then ], [ %y, %else ]
  %v = add i8 %r, 1
  call void @use(i8 %v)
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_addition_of_undef(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = add i8 %x, 1
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ 1, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_addition_of_undef(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi i8 [ %x, %then ], [ undef, %else ]
  %v = add i8 %r, 1
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_mask_is_no_addition(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = and i8 %x, 7
  br label %done
else:
  call void @use(i8 9)
  %b = and i8 %y, 7
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  %r = sub i8 %v, 7
  call void @use(i8 %r)
  ret void
}
define void @tgt_mask_is_no_addition(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi i8 [ %x, %then ], [ %y, %else ]
  %v = and i8 %r, 7
  call void @use(i8 %v)
  call void @use(i8 %r)
  ret void
}

; expect: incorrect
define void @src_phi_with_flag(float %x, float %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = bitcast float %x to i32
  br label %done
else:
  call void @use(i8 9)
  %b = bitcast float %y to i32
  br label %done
done:
  %v = phi i32 [ %a, %then ], [ %b, %else ]
  call void @wide(i32 %v)
  ret void
}
define void @tgt_phi_with_flag(float %x, float %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi nnan float [ %x, %then ], [ %y, %else ]
  %v = bitcast float %r to i32
  call void @wide(i32 %v)
  ret void
}

; expect: incorrect
define void @src_lanes(<2 x i8> %x, <2 x i8> %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  %a = add <2 x i8> %x, <i8 1, i8 2>
  br label %done
else:
  call void @use(i8 9)
  %b = add <2 x i8> %y, <i8 1, i8 2>
  br label %done
done:
  %v = phi <2 x i8> [ %a, %then ], [ %b, %else ]
  %r = sub <2 x i8> %v, splat (i8 1)
  call void @lanes(<2 x i8> %v, <2 x i8> %r)
  ret void
}
define void @tgt_lanes(<2 x i8> %x, <2 x i8> %y, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %r = phi <2 x i8> [ %x, %then ], [ %y, %else ]
  %v = add <2 x i8> %r, <i8 1, i8 2>
  call void @lanes(<2 x i8> %v, <2 x i8> %r)
  ret void
}

; expect: proved
define void @src_counter() {
entry:
  br label %loop
loop:
  %v = phi i8 [ 1, %entry ], [ %n, %loop ]
  %r = sub i8 %v, 1
  call void @use(i8 %v)
  call void @use(i8 %r)
  %n = add i8 %v, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_counter() {
entry:
  br label %loop
loop:
  %r = phi i8 [ 0, %entry ], [ %v, %loop ]
  %v = add i8 %r, 1
  call void @use(i8 %v)
  call void @use(i8 %r)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; expect: incorrect
define void @src_counter_lags() {
entry:
  br label %loop
loop:
  %v = phi i8 [ 1, %entry ], [ %n, %loop ]
  %r = sub i8 %v, 1
  call void @use(i8 %v)
  call void @use(i8 %r)
  %n = add i8 %v, 2
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_counter_lags() {
entry:
  br label %loop
loop:
  %r = phi i8 [ 0, %entry ], [ %v, %loop ]
  %v = add i8 %r, 1
  call void @use(i8 %v)
  call void @use(i8 %r)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; expect: proved
define void @src_phis_swap() {
entry:
  br label %loop
loop:
  %v = phi i8 [ 1, %entry ], [ %a, %loop ]
  %w = phi i8 [ 6, %entry ], [ %b, %loop ]
  call void @use(i8 %v)
  call void @use(i8 %w)
  %a = add i8 %w, -1
  %b = add i8 %v, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_phis_swap() {
entry:
  br label %loop
loop:
  %r = phi i8 [ 0, %entry ], [ %s, %loop ]
  %s = phi i8 [ 4, %entry ], [ %r, %loop ]
  %v = add i8 %r, 1
  %w = add i8 %s, 2
  call void @use(i8 %v)
  call void @use(i8 %w)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; expect: incorrect
define void @src_phis_swap_without_offsets() {
entry:
  br label %loop
loop:
  %v = phi i8 [ 1, %entry ], [ %w, %loop ]
  %w = phi i8 [ 6, %entry ], [ %v, %loop ]
  call void @use(i8 %v)
  call void @use(i8 %w)
  %a = add i8 %w, -1
  %b = add i8 %v, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_phis_swap_without_offsets() {
entry:
  br label %loop
loop:
  %r = phi i8 [ 0, %entry ], [ %s, %loop ]
  %s = phi i8 [ 4, %entry ], [ %r, %loop ]
  %v = add i8 %r, 1
  %w = add i8 %s, 2
  call void @use(i8 %v)
  call void @use(i8 %w)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; expect: incorrect
define void @src_load_past_call_in_loop(ptr %p, ptr %q) {
entry:
  %a = load i8, ptr %p
  br label %loop
loop:
  %v = phi i8 [ %a, %entry ], [ %b, %loop ]
  call void @use(i8 %v)
  %b = load i8, ptr %q
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_load_past_call_in_loop(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %r = phi ptr [ %p, %entry ], [ %q, %loop ]
  %v = load i8, ptr %r
  call void @use(i8 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; expect: proved
define void @src_way(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ 1, %then ], [ 0, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_way(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = zext i1 %c to i8
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_way_inverted(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ 1, %then ], [ 0, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_way_inverted(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = select i1 %c, i8 0, i8 1
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_way_becomes_poison(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ 1, %then ], [ undef, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_way_becomes_poison(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = select i1 %c, i8 1, i8 poison
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_ways_cross(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ 1, %then ], [ 0, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_ways_cross(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = select i1 %c, i8 1, i8 0
  call void @use(i8 %v)
  ret void
}

; expect: proved
define void @src_way_with_two_edges(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %done
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ 0, %entry ], [ 1, %then ], [ 1, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_way_with_two_edges(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %done
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = select i1 %c, i8 1, i8 0
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_way_with_two_values(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %done
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ 0, %entry ], [ 1, %then ], [ 2, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_way_with_two_values(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %done
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = select i1 %c, i8 1, i8 0
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_way_with_two_values_last(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %done
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ 0, %entry ], [ 1, %then ], [ 2, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_way_with_two_values_last(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %done
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = select i1 %c, i8 2, i8 0
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_way_and_back_edge(i1 %c, i1 %d) {
entry:
  br i1 %c, label %loop, label %else
else:
  call void @use(i8 9)
  br label %loop
loop:
  %v = phi i8 [ 1, %entry ], [ 0, %else ], [ 1, %loop ]
  call void @use(i8 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_way_and_back_edge(i1 %c, i1 %d) {
entry:
  br i1 %c, label %loop, label %else
else:
  call void @use(i8 9)
  br label %loop
loop:
  %v = select i1 %c, i8 1, i8 0
  call void @use(i8 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; expect: incorrect
define void @src_ways_coincide(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %then
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = phi i8 [ 1, %then ], [ 0, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_ways_coincide(i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %then
then:
  call void @act()
  br i1 %d, label %else, label %done
else:
  call void @use(i8 9)
  br label %done
done:
  %v = select i1 %c, i8 1, i8 0
  call void @use(i8 %v)
  ret void
}

!0 = !{i8 0, i8 2}
!1 = !{}

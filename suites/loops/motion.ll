; Hoisting, sinking and promotion to registers.

declare void @unknown()
declare void @escape(ptr)
declare void @use(i8)
declare void @borrow(ptr captures(none))
declare i8 @reads() memory(read) nounwind willreturn
declare i8 @pure(i8) memory(none) nounwind willreturn

; No store of the loop reaches the load.
; expect: proved
define void @src_load_hoisted(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr %p
  %w = add i8 %v, %i
  %a = getelementptr i8, ptr %q, i8 %i
  store i8 %w, ptr %a
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_load_hoisted(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  %v = load i8, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %w = add i8 %v, %i
  %a = getelementptr i8, ptr %q, i8 %i
  store i8 %w, ptr %a
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Without noalias one may.
; expect: incorrect
define void @src_load_aliased(ptr  %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr %p
  %w = add i8 %v, %i
  %a = getelementptr i8, ptr %q, i8 %i
  store i8 %w, ptr %a
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_load_aliased(ptr  %p, ptr %q, i8 noundef %n) {
entry:
  %v = load i8, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %w = add i8 %v, %i
  %a = getelementptr i8, ptr %q, i8 %i
  store i8 %w, ptr %a
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; So may a callee.
; expect: incorrect
define void @src_load_over_call(ptr  %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr %p
  %w = add i8 %v, %i
  call void @use(i8 %w)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_load_over_call(ptr  %p, ptr %q, i8 noundef %n) {
entry:
  %v = load i8, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %w = add i8 %v, %i
  call void @use(i8 %w)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A callee cannot reach a noalias object.
; expect: proved
define void @src_load_over_call_noalias(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr %p
  %w = add i8 %v, %i
  call void @use(i8 %w)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_load_over_call_noalias(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  %v = load i8, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %w = add i8 %v, %i
  call void @use(i8 %w)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A local that escapes late in one iteration may be written early in the next.
; expect: incorrect
define void @src_escapes_in_loop(i8 noundef %n) {
entry:
  %a = alloca i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  call void @use(i8 %v)
  call void @escape(ptr %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_escapes_in_loop(i8 noundef %n) {
entry:
  %a = alloca i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  call void @use(i8 1)
  call void @escape(ptr %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; One that is only borrowed may not.
; expect: proved
define void @src_borrowed_in_loop(i8 noundef %n) {
entry:
  %a = alloca i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  call void @use(i8 %v)
  call void @borrow(ptr %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_borrowed_in_loop(i8 noundef %n) {
entry:
  %a = alloca i8
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 1, ptr %a
  call void @unknown()
  %v = load i8, ptr %a
  call void @use(i8 1)
  call void @borrow(ptr %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; An earlier iteration may have freed the object.
; expect: incorrect
define void @src_freed_in_loop(ptr dereferenceable(1) %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @unknown()
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_freed_in_loop(ptr dereferenceable(1) %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr %p
  call void @unknown()
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Unless nothing frees it.
; expect: proved
define void @src_kept_in_loop(ptr dereferenceable(1) %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @unknown() nofree nosync
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_kept_in_loop(ptr dereferenceable(1) %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = load i8, ptr %p
  call void @unknown() nofree nosync
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The first iteration divides anyway.
; expect: proved
define void @src_division_hoisted(i8 %x, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %q = udiv i8 9, %x
  call void @use(i8 %q)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_division_hoisted(i8 %x, i8 noundef %n) {
entry:
  %q = udiv i8 9, %x
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %q)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A call before it may exit.
; expect: incorrect
define void @src_division_above_call(i8 %x, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @unknown()
  %q = udiv i8 9, %x
  call void @use(i8 %q)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_division_above_call(i8 %x, i8 noundef %n) {
entry:
  %q = udiv i8 9, %x
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @unknown()
  call void @use(i8 %q)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Only the last store is seen.
; expect: proved
define void @src_store_sunk(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_store_sunk(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  store i8 %i, ptr %p
  ret void
}

; A callee sees each.
; expect: incorrect
define void @src_store_seen(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 %i, ptr %p
  call void @unknown()
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_store_seen(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @unknown()
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  store i8 %i, ptr %p
  ret void
}

; The value is the last iteration's.
; expect: incorrect
define void @src_store_of_next(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  store i8 %i, ptr %p
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_store_of_next(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  store i8 %j, ptr %p
  ret void
}

; A cell lives in a register during the loop.
; expect: proved
define void @src_promoted(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = load i8, ptr %p
  %v = load i8, ptr %q
  %t = add i8 %s, %v
  store i8 %t, ptr %p
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_promoted(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  %first = load i8, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ %first, %entry ], [ %t, %loop ]
  %v = load i8, ptr %q
  %t = add i8 %s, %v
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  store i8 %t, ptr %p
  ret void
}

; The caller reads the cell if a callee unwinds.
; expect: incorrect
define void @src_promoted_unwinding(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = load i8, ptr %p
  %v = load i8, ptr %q
  %t = add i8 %s, %v
  store i8 %t, ptr %p
  call void @unknown()
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_promoted_unwinding(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  %first = load i8, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ %first, %entry ], [ %t, %loop ]
  %v = load i8, ptr %q
  %t = add i8 %s, %v
  call void @unknown()
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  store i8 %t, ptr %p
  ret void
}

; It must be stored at the exit.
; expect: incorrect
define void @src_promoted_not_stored(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = load i8, ptr %p
  %v = load i8, ptr %q
  %t = add i8 %s, %v
  store i8 %t, ptr %p
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_promoted_not_stored(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  %first = load i8, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %s = phi i8 [ %first, %entry ], [ %t, %loop ]
  %v = load i8, ptr %q
  %t = add i8 %s, %v
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A pointer that the loop changes may come to write a local.
; expect: incorrect
define i8 @src_pointer_wanders(ptr %p, i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %q = phi ptr [ %p, %entry ], [ %r, %loop ]
  %r = phi ptr [ %p, %entry ], [ %a, %loop ]
  store i8 2, ptr %q
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_pointer_wanders(ptr %p, i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %q = phi ptr [ %p, %entry ], [ %r, %loop ]
  %r = phi ptr [ %p, %entry ], [ %a, %loop ]
  store i8 2, ptr %q
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 1
}

; One that stays among the arguments does not.
; expect: proved
define i8 @src_pointer_stays(ptr %p, i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %q = phi ptr [ %p, %entry ], [ %r, %loop ]
  %r = phi ptr [ %p, %entry ], [ %p, %loop ]
  store i8 2, ptr %q
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_pointer_stays(ptr %p, i8 noundef %n) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %q = phi ptr [ %p, %entry ], [ %r, %loop ]
  %r = phi ptr [ %p, %entry ], [ %p, %loop ]
  store i8 2, ptr %q
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 1
}

; An access conflicts with one of another iteration.
; expect: incorrect
define void @src_noalias_across_iterations(ptr %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %z = icmp eq i8 %i, 0
  %r = select i1 %z, ptr %p, ptr %q
  store i8 %i, ptr %r
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_noalias_across_iterations(ptr noalias %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %z = icmp eq i8 %i, 0
  %r = select i1 %z, ptr %p, ptr %q
  store i8 %i, ptr %r
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A later iteration writes through the argument.
; expect: incorrect
define void @src_readonly_in_later_iteration(ptr %p, ptr %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %z = icmp eq i8 %i, 0
  %r = select i1 %z, ptr %p, ptr %q
  store i8 %i, ptr %r
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_readonly_in_later_iteration(ptr %p, ptr readonly %q, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %z = icmp eq i8 %i, 0
  %r = select i1 %z, ptr %p, ptr %q
  store i8 %i, ptr %r
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A scope that is declared in the loop holds for one iteration.
; expect: incorrect
define void @src_scope_hoisted(ptr %p, i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %j = add i8 %i, 1
  %a = getelementptr i8, ptr %p, i8 %i
  %b = getelementptr i8, ptr %p, i8 %j
  %v = load i8, ptr %a, !alias.scope !2
  store i8 %v, ptr %b, !noalias !2
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_scope_hoisted(ptr %p, i8 noundef %n) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %a = getelementptr i8, ptr %p, i8 %i
  %b = getelementptr i8, ptr %p, i8 %j
  %v = load i8, ptr %a, !alias.scope !2
  store i8 %v, ptr %b, !noalias !2
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A pure call gives the same in each iteration.
; expect: proved
define void @src_pure_call_hoisted(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %a = call i8 @pure(i8 1)
  call void @use(i8 %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_pure_call_hoisted(i8 noundef %n) {
entry:
  %a = call i8 @pure(i8 1)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; One that reads does not.
; expect: incorrect
define void @src_reading_call_hoisted(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %a = call i8 @reads()
  call void @use(i8 %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_reading_call_hoisted(i8 noundef %n) {
entry:
  %a = call i8 @reads()
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; One frozen value may serve every iteration.
; expect: proved
define void @src_freeze_hoisted(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %a = freeze i8 poison
  call void @use(i8 %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_freeze_hoisted(i8 noundef %n) {
entry:
  %a = freeze i8 poison
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A value that was frozen once may not change.
; expect: incorrect
define void @src_freeze_sunk(i8 noundef %n) {
entry:
  %a = freeze i8 poison
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  call void @use(i8 %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_freeze_sunk(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %a = freeze i8 poison
  call void @use(i8 %a)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"scope"}
!2 = !{!1}

; One region of a function changes, and breaks a promise that the rest of the function makes.
; `cargo test -p refines-check regions` also checks each of these pairs region by region.

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.experimental.noalias.scope.decl(metadata)
@counter = global i8 0

; expect: incorrect
define i8 @src_equal_pointer_is_readonly(ptr noundef readonly %p, ptr noundef %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %p
  store i8 1, ptr %q
  ret i8 %v
else:
  ret i8 0
}
define i8 @tgt_equal_pointer_is_readonly(ptr noundef readonly %p, ptr noundef %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %p
  store i8 1, ptr %p
  ret i8 %v
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_global_beside_argument_memory(i1 %c) memory(none) {
entry:
  br i1 %c, label %then, label %else
then:
  ret i8 1
else:
  ret i8 0
}
define i8 @tgt_global_beside_argument_memory(i1 %c) memory(none) {
entry:
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr @counter
  store i8 %v, ptr @counter
  ret i8 1
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_store_to_dead_slot(i1 %c) {
entry:
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @use(ptr %slot)
  br i1 %c, label %then, label %else
then:
  store i8 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i8 1
else:
  ret i8 0
}
define i8 @tgt_store_to_dead_slot(i1 %c) {
entry:
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @use(ptr %slot)
  br i1 %c, label %then, label %else
then:
  store i8 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %v = load i8, ptr %slot
  store i8 %v, ptr %slot
  ret i8 1
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_slot_shrunk(i1 %c) {
entry:
  %slot = alloca i16
  br i1 %c, label %then, label %else
then:
  call void @use(ptr %slot)
  ret i8 1
else:
  ret i8 0
}
define i8 @tgt_slot_shrunk(i1 %c) {
entry:
  %slot = alloca i8
  br i1 %c, label %then, label %else
then:
  call void @use(ptr %slot)
  ret i8 1
else:
  ret i8 0
}

; expect: proved
define i8 @src_slot_is_aligned(i1 %c) {
entry:
  %slot = alloca i32, align 4
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %slot, align 1
  call void @use(ptr %slot)
  ret i8 1
else:
  ret i8 0
}
define i8 @tgt_slot_is_aligned(i1 %c) {
entry:
  %slot = alloca i32, align 4
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %slot, align 4
  call void @use(ptr %slot)
  ret i8 1
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_slot_is_not_so_aligned(i1 %c) {
entry:
  %slot = alloca i32, align 2
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %slot, align 1
  call void @use(ptr %slot)
  ret i8 1
else:
  ret i8 0
}
define i8 @tgt_slot_is_not_so_aligned(i1 %c) {
entry:
  %slot = alloca i32, align 2
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %slot, align 4
  call void @use(ptr %slot)
  ret i8 1
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_tail_call_gets_slot(i1 %c) {
entry:
  %slot = alloca i8
  br i1 %c, label %then, label %else
then:
  call void @use(ptr %slot)
  ret i8 1
else:
  ret i8 0
}
define i8 @tgt_tail_call_gets_slot(i1 %c) {
entry:
  %slot = alloca i8
  br i1 %c, label %then, label %else
then:
  tail call void @use(ptr %slot)
  ret i8 1
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_scope_added(i1 %c, ptr %p, ptr %q) {
entry:
  store i8 1, ptr %p, !alias.scope !2
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %q
  ret i8 %v
else:
  ret i8 0
}
define i8 @tgt_scope_added(i1 %c, ptr %p, ptr %q) {
entry:
  store i8 1, ptr %p, !alias.scope !2
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %q, !noalias !2
  ret i8 %v
else:
  ret i8 0
}

; expect: proved
define i8 @src_scope_kept(i1 %c, ptr %p, ptr %q) {
entry:
  store i8 1, ptr %p, !alias.scope !2
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %q, !noalias !2
  %r = mul i8 %v, 2
  ret i8 %r
else:
  ret i8 0
}
define i8 @tgt_scope_kept(i1 %c, ptr %p, ptr %q) {
entry:
  store i8 1, ptr %p, !alias.scope !2
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %q, !noalias !2
  %r = shl i8 %v, 1
  ret i8 %r
else:
  ret i8 0
}

; expect: incorrect
define i8 @src_scope_not_renewed(i1 %c, ptr %p, ptr %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !alias.scope !2
  br i1 %c, label %then, label %else
then:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i8, ptr %q, !noalias !2
  ret i8 %v
else:
  ret i8 0
}
define i8 @tgt_scope_not_renewed(i1 %c, ptr %p, ptr %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i8 1, ptr %p, !alias.scope !2
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %q, !noalias !2
  ret i8 %v
else:
  ret i8 0
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

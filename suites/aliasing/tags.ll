; A TBAA tag restricts each access on its own, and the callers' accesses too.

@g = global i32 0
declare void @use(ptr)
declare void @touch(ptr) memory(argmem: readwrite)
declare float @sets_errno(float) memory(errnomem: write) nounwind willreturn

; A caller may have stored a float there. That another load has the tag is no excuse.
; expect: incorrect
define i32 @src_load_tagged(ptr noundef %p) {
  %x = load i32, ptr %p
  %y = load i32, ptr @g, !tbaa !5
  %r = add i32 %x, %y
  ret i32 %r
}
define i32 @tgt_load_tagged(ptr noundef %p) {
  %x = load i32, ptr %p, !tbaa !5
  %y = load i32, ptr @g, !tbaa !5
  %r = add i32 %x, %y
  ret i32 %r
}

; A caller may read a float there.
; expect: incorrect
define void @src_store_tagged(ptr noundef %p) {
  store i32 1, ptr %p, !tbaa !4
  store i32 2, ptr @g, !tbaa !5
  ret void
}
define void @tgt_store_tagged(ptr noundef %p) {
  store i32 1, ptr %p, !tbaa !5
  store i32 2, ptr @g, !tbaa !5
  ret void
}

; No one else sees the local.
; expect: proved
define i32 @src_private_tagged(i32 %v) {
  %a = alloca i32
  store i32 %v, ptr %a
  %x = load i32, ptr %a
  ret i32 %x
}
define i32 @tgt_private_tagged(i32 %v) {
  %a = alloca i32
  store i32 %v, ptr %a, !tbaa !5
  %x = load i32, ptr %a, !tbaa !5
  ret i32 %x
}

; The callee may have stored a float.
; expect: incorrect
define i32 @src_escaped_tagged() {
  %a = alloca i32
  call void @use(ptr %a)
  %x = load i32, ptr %a
  ret i32 %x
}
define i32 @tgt_escaped_tagged() {
  %a = alloca i32
  call void @use(ptr %a)
  %x = load i32, ptr %a, !tbaa !5
  ret i32 %x
}

; The load gains a tag to pass the store.
; expect: incorrect
define i32 @src_sunk(ptr noundef %p, ptr noundef %q) {
  %x = load i32, ptr %p
  store float 1.0, ptr %q, !tbaa !6
  ret i32 %x
}
define i32 @tgt_sunk(ptr noundef %p, ptr noundef %q) {
  store float 1.0, ptr %q, !tbaa !6
  %x = load i32, ptr %p, !tbaa !5
  ret i32 %x
}

; It had the tag.
; expect: proved
define i32 @src_sunk_rightly(ptr noundef %p, ptr noundef %q) {
  %x = load i32, ptr %p, !tbaa !5
  store float 1.0, ptr %q, !tbaa !6
  ret i32 %x
}
define i32 @tgt_sunk_rightly(ptr noundef %p, ptr noundef %q) {
  store float 1.0, ptr %q, !tbaa !6
  %x = load i32, ptr %p, !tbaa !5
  ret i32 %x
}

; One load through a chosen pointer stands for two, and keeps the tag of one.
; expect: incorrect
define i32 @src_merged(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p, !tbaa !5
  ret i32 %x
b:
  %y = load i32, ptr %q, !tbaa !4
  ret i32 %y
}
define i32 @tgt_merged(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
  %s = select i1 %c, ptr %p, ptr %q
  %x = load i32, ptr %s, !tbaa !5
  ret i32 %x
}

; It takes their ancestor.
; expect: proved
define i32 @src_merged_rightly(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p, !tbaa !5
  ret i32 %x
b:
  %y = load i32, ptr %q, !tbaa !4
  ret i32 %y
}
define i32 @tgt_merged_rightly(ptr noundef %p, ptr noundef %q, i1 noundef %c) {
  %s = select i1 %c, ptr %p, ptr %q
  %x = load i32, ptr %s, !tbaa !4
  ret i32 %x
}

; A speculated load may conflict if its value is not used.
; expect: proved, speculated load
define i32 @src_speculated(ptr dereferenceable(4) align 4 %p, ptr noundef %q, i1 noundef %c) {
  store float 1.0, ptr %q, !tbaa !6
  br i1 %c, label %a, label %b
a:
  %x = load i32, ptr %p, !tbaa !5
  ret i32 %x
b:
  ret i32 0
}
define i32 @tgt_speculated(ptr dereferenceable(4) align 4 %p, ptr noundef %q, i1 noundef %c) {
  store float 1.0, ptr %q, !tbaa !6
  %x = load i32, ptr %p, !tbaa !5
  %r = select i1 %c, i32 %x, i32 0
  ret i32 %r
}

; The load is poison where it conflicts, and does not find the earlier store.
; expect: incorrect
define i32 @src_speculated_and_used(ptr noundef %p, ptr noundef %q) {
  store i32 5, ptr %p
  store float 1.0, ptr %q, !tbaa !6
  ret i32 5
}
define i32 @tgt_speculated_and_used(ptr noundef %p, ptr noundef %q) {
  store i32 5, ptr %p
  store float 1.0, ptr %q, !tbaa !6
  %x = load i32, ptr %p, !tbaa !5
  ret i32 %x
}

; The callee may access floats.
; expect: incorrect
define void @src_call_tagged(ptr %p) {
  call void @touch(ptr %p)
  ret void
}
define void @tgt_call_tagged(ptr %p) {
  call void @touch(ptr %p), !tbaa !5
  ret void
}

; The callee accesses only ints.
; expect: proved
define float @src_call_tag_used(ptr noundef %p, ptr noundef %q) {
  store float 1.0, ptr %p, !tbaa !6
  call void @touch(ptr %q) nofree, !tbaa !5
  %x = load float, ptr %p, !tbaa !6
  ret float %x
}
define float @tgt_call_tag_used(ptr noundef %p, ptr noundef %q) {
  store float 1.0, ptr %p, !tbaa !6
  call void @touch(ptr %q) nofree, !tbaa !5
  ret float 1.0
}

; !llvm.errno.tbaa says that errno is an int.
; expect: proved
define float @src_errno_is_no_float(ptr %p) {
  store float 1.0, ptr %p, !tbaa !6
  %r = call float @sets_errno(float 0.0)
  %x = load float, ptr %p, !tbaa !6
  ret float %x
}
define float @tgt_errno_is_no_float(ptr %p) {
  store float 1.0, ptr %p, !tbaa !6
  %r = call float @sets_errno(float 0.0)
  ret float 1.0
}

; Nor has it eight bytes.
; expect: proved
define i64 @src_errno_is_no_long(ptr %p) {
  store i64 1, ptr %p
  %r = call float @sets_errno(float 0.0)
  %x = load i64, ptr %p
  ret i64 %x
}
define i64 @tgt_errno_is_no_long(ptr %p) {
  store i64 1, ptr %p
  %r = call float @sets_errno(float 0.0)
  ret i64 1
}

; An int may be errno.
; expect: incorrect
define i32 @src_errno_is_an_int(ptr %p) {
  store i32 1, ptr %p, !tbaa !5
  %r = call float @sets_errno(float 0.0)
  %x = load i32, ptr %p, !tbaa !5
  ret i32 %x
}
define i32 @tgt_errno_is_an_int(ptr %p) {
  store i32 1, ptr %p, !tbaa !5
  %r = call float @sets_errno(float 0.0)
  ret i32 1
}

!llvm.errno.tbaa = !{!5}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}

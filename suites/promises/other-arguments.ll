; The source vouches for a callee's attributes only for the calls that it makes.

declare void @g()
declare void @free(ptr)
@G = global i32 0
@P = global ptr null
define void @callee_memory(ptr %p, i1 %c) memory(argmem: read) {
  br i1 %c, label %a, label %b
a:
  store i32 1, ptr %p
  ret void
b:
  ret void
}
define void @callee_captures(ptr captures(none) %p, i1 %c) {
  br i1 %c, label %a, label %b
a:
  store ptr %p, ptr @P
  ret void
b:
  ret void
}
define void @callee_nofree(ptr %p, i1 %c) nofree {
  br i1 %c, label %a, label %b
a:
  call void @free(ptr %p)
  ret void
b:
  ret void
}
define void @callee_breaks_by_memory(ptr captures(none) %p) {
  %c = load i1, ptr @G
  br i1 %c, label %a, label %b
a:
  store ptr %p, ptr @P
  ret void
b:
  ret void
}
define linkonce_odr i32 @callee_through_inexact() {
  call void @g()
  ret i32 3
}

; expect: incorrect
define void @src_body_memory_new_site(ptr %p) {
  call void @callee_memory(ptr %p, i1 false)
  store i32 1, ptr %p
  ret void
}
define void @tgt_body_memory_new_site(ptr %p) {
  call void @callee_memory(ptr %p, i1 true)
  ret void
}

; expect: incorrect
define void @src_body_captures_new_site(ptr %p) {
  call void @callee_captures(ptr %p, i1 false)
  store ptr %p, ptr @P
  ret void
}
define void @tgt_body_captures_new_site(ptr %p) {
  call void @callee_captures(ptr %p, i1 true)
  ret void
}

; expect: incorrect
define void @src_body_nofree_new_site(ptr %p) {
  call void @callee_nofree(ptr %p, i1 false)
  call void @free(ptr %p)
  ret void
}
define void @tgt_body_nofree_new_site(ptr %p) {
  call void @callee_nofree(ptr %p, i1 true)
  ret void
}

; expect: incorrect
define void @src_body_breaks_by_memory(ptr %p) {
  store i1 false, ptr @G
  call void @callee_breaks_by_memory(ptr %p)
  store i32 0, ptr @G
  store ptr %p, ptr @P
  ret void
}
define void @tgt_body_breaks_by_memory(ptr %p) {
  store i1 true, ptr @G
  call void @callee_breaks_by_memory(ptr %p)
  store i32 0, ptr @G
  ret void
}

; expect: unknown
define i32 @src_body_through_inexact() {
  %r = call i32 @callee_through_inexact()
  ret i32 %r
}
define i32 @tgt_body_through_inexact() {
  %r = call i32 @callee_through_inexact()
  ret i32 3
}

; expect: unknown
define void @src_inline_copy_made_plain(ptr %p, ptr %q) "no-builtins" {
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %p, ptr %q, i64 4096, i1 false)
  ret void
}
define void @tgt_inline_copy_made_plain(ptr %p, ptr %q) "no-builtins" {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4096, i1 false)
  ret void
}

; expect: incorrect
define void @src_memset_claims_nothing(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 0, i1 false) memory(none)
  store i32 0, ptr %p, align 1
  ret void
}
define void @tgt_memset_claims_nothing(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) memory(none)
  ret void
}

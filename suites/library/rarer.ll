; Less common functions of the C library. Each `_slip` pair has one small fault.

target triple = "x86_64-unknown-freebsd"

@word = constant [5 x i8] c"pear\00"
@digits = constant [3 x i8] c"42\00"

declare void @bcopy(ptr, ptr, i64)
declare ptr @stpncpy(ptr, ptr, i64)
declare ptr @strdup(ptr)
declare i64 @strlen(ptr)
declare i32 @ffsll(i64)
declare i32 @flsll(i64)
declare i64 @labs(i64)
declare i64 @atol(ptr)
declare i64 @strtoul(ptr, ptr, i32)

; The source comes first.
; expect: proved
define void @src_bcopy(ptr %p, ptr %q) {
  call void @bcopy(ptr %p, ptr %q, i64 3)
  ret void
}
define void @tgt_bcopy(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 3, i1 false)
  ret void
}

; expect: incorrect
define void @src_bcopy_slip(ptr %p, ptr %q) {
  call void @bcopy(ptr %p, ptr %q, i64 3)
  ret void
}
define void @tgt_bcopy_slip(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 3, i1 false)
  ret void
}

; expect: proved
define ptr @src_stpncpy(ptr %p) {
  %r = call ptr @stpncpy(ptr %p, ptr @word, i64 5)
  ret ptr %r
}
define ptr @tgt_stpncpy(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @word, i64 5, i1 false)
  %r = getelementptr i8, ptr %p, i64 4
  ret ptr %r
}

; expect: incorrect
define ptr @src_stpncpy_slip(ptr %p) {
  %r = call ptr @stpncpy(ptr %p, ptr @word, i64 5)
  ret ptr %r
}
define ptr @tgt_stpncpy_slip(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @word, i64 5, i1 false)
  %r = getelementptr i8, ptr %p, i64 5
  ret ptr %r
}

; expect: proved
define i8 @src_duplicate_ends() {
  %p = call ptr @strdup(ptr @word)
  %end = getelementptr i8, ptr %p, i64 4
  %r = load i8, ptr %end
  ret i8 %r
}
define i8 @tgt_duplicate_ends() {
  %p = call ptr @strdup(ptr @word)
  ret i8 0
}

; expect: incorrect
define i8 @src_duplicate_ends_slip() {
  %p = call ptr @strdup(ptr @word)
  %end = getelementptr i8, ptr %p, i64 4
  %r = load i8, ptr %end
  ret i8 %r
}
define i8 @tgt_duplicate_ends_slip() {
  %p = call ptr @strdup(ptr @word)
  ret i8 1
}

; expect: proved
define i8 @src_duplicate_starts() {
  %p = call ptr @strdup(ptr @word)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_duplicate_starts() {
  %p = call ptr @strdup(ptr @word)
  ret i8 112
}

; expect: incorrect
define i8 @src_duplicate_starts_slip() {
  %p = call ptr @strdup(ptr @word)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_duplicate_starts_slip() {
  %p = call ptr @strdup(ptr @word)
  ret i8 0
}

; expect: proved
define i32 @src_first_set() {
  %r = call i32 @ffsll(i64 3298534883328)
  ret i32 %r
}
define i32 @tgt_first_set() {
  ret i32 41
}

; expect: incorrect
define i32 @src_first_set_slip() {
  %r = call i32 @ffsll(i64 3298534883328)
  ret i32 %r
}
define i32 @tgt_first_set_slip() {
  ret i32 40
}

; expect: proved
define i32 @src_last_set() {
  %r = call i32 @flsll(i64 3298534883328)
  ret i32 %r
}
define i32 @tgt_last_set() {
  ret i32 42
}

; expect: incorrect
define i32 @src_last_set_slip() {
  %r = call i32 @flsll(i64 3298534883328)
  ret i32 %r
}
define i32 @tgt_last_set_slip() {
  ret i32 41
}

; expect: proved
define i64 @src_labs(i64 %x) {
  %r = call i64 @labs(i64 %x)
  ret i64 %r
}
define i64 @tgt_labs(i64 %x) {
  %r = call i64 @llvm.abs(i64 %x, i1 true)
  ret i64 %r
}

; expect: incorrect
define i64 @src_labs_slip(i64 %x) {
  %r = call i64 @labs(i64 %x)
  ret i64 %r
}
define i64 @tgt_labs_slip(i64 %x) {
  ret i64 %x
}

; expect: proved
define i64 @src_atol() {
  %r = call i64 @atol(ptr @digits)
  ret i64 %r
}
define i64 @tgt_atol() {
  ret i64 42
}

; expect: incorrect
define i64 @src_atol_slip() {
  %r = call i64 @atol(ptr @digits)
  ret i64 %r
}
define i64 @tgt_atol_slip() {
  ret i64 4
}

; expect: proved
define i64 @src_strtoul() {
  %r = call i64 @strtoul(ptr @digits, ptr null, i32 16)
  ret i64 %r
}
define i64 @tgt_strtoul() {
  ret i64 66
}

; expect: incorrect
define i64 @src_strtoul_slip() {
  %r = call i64 @strtoul(ptr @digits, ptr null, i32 16)
  ret i64 %r
}
define i64 @tgt_strtoul_slip() {
  ret i64 42
}

; The scopes of a call apply to the bytes that it reads.
; expect: proved
define i64 @src_scoped_call(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q, !noalias !0
  %r = call i64 @strlen(ptr %p), !alias.scope !0
  ret i64 %r
}
define i64 @tgt_scoped_call(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q, !noalias !0
  ret i64 0
}

; expect: incorrect
define i64 @src_unscoped_call(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q, !noalias !0
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt_unscoped_call(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q, !noalias !0
  ret i64 0
}

; expect: incorrect
define i64 @src_scope_invented(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q, !noalias !0
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt_scope_invented(ptr %p, ptr %q) {
  store i8 0, ptr %p
  store i8 1, ptr %q, !noalias !0
  %r = call i64 @strlen(ptr %p), !alias.scope !0
  ret i64 %r
}

; expect: proved
define i64 @src_scoped_call_after_a_loop(ptr %p, ptr %q, i64 noundef %n) {
entry:
  store i8 0, ptr %p, !alias.scope !0
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %q, i64 %i
  store i8 1, ptr %at, !noalias !0
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = call i64 @strlen(ptr %p), !alias.scope !0
  ret i64 %r
}
define i64 @tgt_scoped_call_after_a_loop(ptr %p, ptr %q, i64 noundef %n) {
entry:
  store i8 0, ptr %p, !alias.scope !0
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %q, i64 %i
  store i8 1, ptr %at, !noalias !0
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 0
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}

; Copying, filling and formatting into memory.

@word = constant [5 x i8] c"pear\00"
@string = constant [3 x i8] c"%s\00"
@char = constant [3 x i8] c"%c\00"
@number = constant [3 x i8] c"%d\00"

declare i64 @strlen(ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @stpcpy(ptr, ptr)
declare ptr @strcat(ptr, ptr)
declare ptr @strncat(ptr, ptr, i64)
declare ptr @strncpy(ptr, ptr, i64)
declare i64 @strlcpy(ptr, ptr, i64)
declare ptr @memcpy(ptr, ptr, i64)
declare ptr @memmove(ptr, ptr, i64)
declare ptr @mempcpy(ptr, ptr, i64)
declare ptr @memccpy(ptr, ptr, i32, i64)
declare void @bzero(ptr, i64)
declare ptr @strdup(ptr)
declare ptr @strndup(ptr, i64)
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare ptr @__strcpy_chk(ptr, ptr, i64)
declare i32 @__sprintf_chk(ptr, i32, i64, ptr, ...)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; expect: proved
define ptr @src_constant(ptr %d) {
  %r = call ptr @strcpy(ptr %d, ptr @word)
  ret ptr %r
}
define ptr @tgt_constant(ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @word, i64 5, i1 false)
  ret ptr %d
}

; expect: incorrect
define void @src_no_terminator(ptr %d) {
  call ptr @strcpy(ptr %d, ptr @word)
  ret void
}
define void @tgt_no_terminator(ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @word, i64 4, i1 false)
  ret void
}

; expect: proved
define ptr @src_any_length(ptr %d, ptr %s) {
  %r = call ptr @stpcpy(ptr %d, ptr %s)
  ret ptr %r
}
define ptr @tgt_any_length(ptr %d, ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %size = add i64 %n, 1
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 %size, i1 false)
  %r = getelementptr inbounds i8, ptr %d, i64 %n
  ret ptr %r
}

; expect: incorrect
define ptr @src_end_for_start(ptr %d, ptr %s) {
  %r = call ptr @strcpy(ptr %d, ptr %s)
  ret ptr %r
}
define ptr @tgt_end_for_start(ptr %d, ptr %s) {
  %r = call ptr @stpcpy(ptr %d, ptr %s)
  ret ptr %r
}

; expect: proved
define void @src_append(ptr %s) {
  call ptr @strcat(ptr %s, ptr @word)
  ret void
}
define void @tgt_append(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %e = getelementptr inbounds i8, ptr %s, i64 %n
  call void @llvm.memcpy.p0.p0.i64(ptr %e, ptr @word, i64 5, i1 false)
  ret void
}

; expect: incorrect
define void @src_append_some(ptr %s) {
  call ptr @strncat(ptr %s, ptr @word, i64 2)
  ret void
}
define void @tgt_append_some(ptr %s) {
  call ptr @strcat(ptr %s, ptr @word)
  ret void
}

; expect: proved
define void @src_padding(ptr %d) {
  call ptr @strncpy(ptr %d, ptr @word, i64 8)
  ret void
}
define void @tgt_padding(ptr %d) {
  store i64 1918985584, ptr %d, align 1
  ret void
}

; expect: incorrect
define void @src_no_padding(ptr %d) {
  call ptr @strncpy(ptr %d, ptr @word, i64 8)
  ret void
}
define void @tgt_no_padding(ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @word, i64 5, i1 false)
  ret void
}

; expect: proved
define void @src_one_character(ptr %d, ptr %s) {
  call ptr @strncpy(ptr %d, ptr %s, i64 1)
  ret void
}
define void @tgt_one_character(ptr %d, ptr %s) {
  %c = load i8, ptr %s
  store i8 %c, ptr %d
  ret void
}

; expect: proved
define i64 @src_truncated(ptr %d) {
  %r = call i64 @strlcpy(ptr %d, ptr @word, i64 2)
  ret i64 %r
}
define i64 @tgt_truncated(ptr %d) {
  store i16 112, ptr %d, align 1
  ret i64 4
}

; expect: proved
define i64 @src_no_room(ptr %d, ptr %s) {
  %r = call i64 @strlcpy(ptr %d, ptr %s, i64 1)
  ret i64 %r
}
define i64 @tgt_no_room(ptr %d, ptr %s) {
  store i8 0, ptr %d
  %r = call i64 @strlen(ptr %s)
  ret i64 %r
}

; expect: proved
define ptr @src_up_to(ptr %d) {
  %r = call ptr @memccpy(ptr %d, ptr @word, i32 97, i64 5)
  ret ptr %r
}
define ptr @tgt_up_to(ptr %d) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr @word, i64 3, i1 false)
  %r = getelementptr inbounds i8, ptr %d, i64 3
  ret ptr %r
}

; expect: proved, count
define ptr @src_intrinsic(ptr %d, ptr %s, i64 %n) {
  %r = call ptr @mempcpy(ptr %d, ptr %s, i64 %n)
  ret ptr %r
}
define ptr @tgt_intrinsic(ptr %d, ptr %s, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 %n, i1 false)
  %r = getelementptr i8, ptr %d, i64 %n
  ret ptr %r
}

; expect: incorrect
define void @src_overlap(ptr %d, ptr %s, i64 %n) {
  call ptr @memmove(ptr %d, ptr %s, i64 %n)
  ret void
}
define void @tgt_overlap(ptr %d, ptr %s, i64 %n) {
  call ptr @memcpy(ptr %d, ptr %s, i64 %n)
  ret void
}

; expect: proved
define void @src_zero(ptr %d, i64 noundef %n) {
  call void @bzero(ptr %d, i64 %n)
  ret void
}
define void @tgt_zero(ptr %d, i64 noundef %n) {
  call void @llvm.memset.p0.i64(ptr %d, i8 0, i64 %n, i1 false)
  ret void
}

; expect: proved
define ptr @src_duplicate() {
  %r = call ptr @strndup(ptr @word, i64 4)
  ret ptr %r
}
define ptr @tgt_duplicate() {
  %r = call ptr @strdup(ptr @word)
  ret ptr %r
}

; expect: proved
define ptr @src_duplicate_any(ptr %s) {
  %r = call ptr @strdup(ptr %s)
  ret ptr %r
}
define ptr @tgt_duplicate_any(ptr %s) {
  %r = call ptr @strdup(ptr nonnull %s)
  ret ptr %r
}

; expect: proved
define void @src_fits(ptr %d, ptr %s) {
  call ptr @__memcpy_chk(ptr %d, ptr %s, i64 8, i64 8)
  ret void
}
define void @tgt_fits(ptr %d, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 8, i1 false)
  ret void
}

; expect: incorrect
define void @src_check_dropped(ptr %d, ptr %s, i64 %n) {
  call ptr @__memcpy_chk(ptr %d, ptr %s, i64 %n, i64 8)
  ret void
}
define void @tgt_check_dropped(ptr %d, ptr %s, i64 %n) {
  call ptr @memcpy(ptr %d, ptr %s, i64 %n)
  ret void
}

; expect: proved
define void @src_check_kept(ptr %d, i64 %room) {
  call ptr @__strcpy_chk(ptr %d, ptr @word, i64 %room)
  ret void
}
define void @tgt_check_kept(ptr %d, i64 %room) {
  call ptr @__memcpy_chk(ptr %d, ptr @word, i64 5, i64 %room)
  ret void
}

; expect: proved
define void @src_no_check(ptr %d, i32 %x) {
  call i32 (ptr, i32, i64, ptr, ...) @__sprintf_chk(ptr %d, i32 0, i64 -1, ptr @number, i32 %x)
  ret void
}
define void @tgt_no_check(ptr %d, i32 %x) {
  call i32 (ptr, ptr, ...) @sprintf(ptr %d, ptr @number, i32 %x)
  ret void
}

; expect: proved
define void @src_format_string(ptr %d, ptr %s) {
  call i32 (ptr, ptr, ...) @sprintf(ptr %d, ptr @string, ptr %s)
  ret void
}
define void @tgt_format_string(ptr %d, ptr %s) {
  call ptr @strcpy(ptr %d, ptr %s)
  ret void
}

; expect: proved
define i32 @src_format_character(ptr %d, i32 %c) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %d, ptr @char, i32 %c)
  ret i32 %r
}
define i32 @tgt_format_character(ptr %d, i32 %c) {
  %b = trunc i32 %c to i8
  store i8 %b, ptr %d
  %e = getelementptr inbounds i8, ptr %d, i64 1
  store i8 0, ptr %e
  ret i32 1
}

; expect: proved
define i32 @src_format_cut(ptr %d) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %d, i64 2, ptr @word)
  ret i32 %r
}
define i32 @tgt_format_cut(ptr %d) {
  store i16 112, ptr %d, align 1
  ret i32 4
}

; expect: incorrect
define i32 @src_format_counts_all(ptr %d) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %d, i64 2, ptr @word)
  ret i32 %r
}
define i32 @tgt_format_counts_all(ptr %d) {
  store i16 112, ptr %d, align 1
  ret i32 1
}

; A copy by the library that becomes a load and a store is like one by the intrinsic.
; expect: unknown, bytes may be copied as integers
define void @src_copy_as_integer(ptr %p, ptr %q) {
  %r = call ptr @__memmove_chk(ptr %p, ptr %q, i64 2, i64 8)
  ret void
}
define void @tgt_copy_as_integer(ptr %p, ptr %q) {
  %v = load i16, ptr %q, align 1
  store i16 %v, ptr %p, align 1
  ret void
}

declare ptr @__memmove_chk(ptr, ptr, i64, i64)

; A size other than 0 asks for a buffer, even where it is so large that the call fails.
; expect: proved
define i32 @src_huge_size_has_buffer(ptr %to, ptr %text) {
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %to, i64 -1, ptr @string, ptr %text)
  ret i32 %n
}
define i32 @tgt_huge_size_has_buffer(ptr %to, ptr %text) {
  %n = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef nonnull %to, i64 -1, ptr @string, ptr %text)
  ret i32 %n
}

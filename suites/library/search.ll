; Measuring and searching strings of any length.

@wide = constant [3 x i32] [i32 256, i32 65, i32 0]

@word = constant [7 x i8] c"banana\00"
@empty = constant [1 x i8] c"\00"
@n = constant [2 x i8] c"n\00"
@nan = constant [4 x i8] c"nan\00"
@vowels = constant [6 x i8] c"aeiou\00"

declare i64 @strlen(ptr)
declare i64 @strnlen(ptr, i64)
declare i64 @wcslen(ptr)
declare ptr @strchr(ptr, i32)
declare ptr @strrchr(ptr, i32)
declare ptr @memchr(ptr, i32, i64)
declare ptr @memrchr(ptr, i32, i64)
declare ptr @strstr(ptr, ptr)
declare ptr @strpbrk(ptr, ptr)
declare i64 @strspn(ptr, ptr)
declare i64 @strcspn(ptr, ptr)

; expect: proved
define i64 @src_constant() {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}
define i64 @tgt_constant() {
  ret i64 6
}

; expect: incorrect
define i64 @src_off_by_one() {
  %n = call i64 @strlen(ptr @word)
  ret i64 %n
}
define i64 @tgt_off_by_one() {
  ret i64 7
}

; expect: proved
define i64 @src_suffix(i64 noundef %i) {
  %s = getelementptr inbounds i8, ptr @word, i64 %i
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}
define i64 @tgt_suffix(i64 noundef %i) {
  %n = sub i64 6, %i
  ret i64 %n
}

; expect: proved
define i1 @src_is_empty(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}
define i1 @tgt_is_empty(ptr %s) {
  %c = load i8, ptr %s
  %r = icmp eq i8 %c, 0
  ret i1 %r
}

; The array need not have a terminator.
; expect: incorrect
define i1 @src_reads_on(ptr %s) {
  %c = load i8, ptr %s
  %r = icmp eq i8 %c, 0
  ret i1 %r
}
define i1 @tgt_reads_on(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

; expect: proved
define i8 @src_terminator(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %e = getelementptr inbounds i8, ptr %s, i64 %n
  %c = load i8, ptr %e
  ret i8 %c
}
define i8 @tgt_terminator(ptr %s) {
  ret i8 0
}

; Only a long string shows that this is wrong.
; expect: incorrect, returns true
define i1 @src_long_string(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = icmp ult i64 %n, 1000
  ret i1 %r
}
define i1 @tgt_long_string(ptr %s) {
  ret i1 true
}

; expect: incorrect
define i64 @src_across_store(ptr %s, ptr %p) {
  store i8 0, ptr %p
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}
define i64 @tgt_across_store(ptr %s, ptr %p) {
  %n = call i64 @strlen(ptr %s)
  store i8 0, ptr %p
  ret i64 %n
}

; expect: proved
define i64 @src_bounded_length(ptr %s, i64 noundef %most) {
  %n = call i64 @strlen(ptr %s)
  %c = icmp ult i64 %n, %most
  %r = select i1 %c, i64 %n, i64 %most
  ret i64 %r
}
define i64 @tgt_bounded_length(ptr %s, i64 noundef %most) {
  %r = call i64 @strnlen(ptr %s, i64 %most)
  ret i64 %r
}

; expect: unknown, poison or undef
define void @src_poison_limit(i64 %most) {
  ret void
}
define void @tgt_poison_limit(i64 %most) {
  %r = call i64 @strnlen(ptr @word, i64 %most)
  ret void
}

; expect: proved
define ptr @src_find_end(ptr %s) {
  %r = call ptr @strchr(ptr %s, i32 0)
  ret ptr %r
}
define ptr @tgt_find_end(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  %r = getelementptr inbounds i8, ptr %s, i64 %n
  ret ptr %r
}

; expect: proved
define ptr @src_find_in_constant(i32 %c) {
  %r = call ptr @strchr(ptr @word, i32 %c)
  ret ptr %r
}
define ptr @tgt_find_in_constant(i32 %c) {
  %r = call ptr @memchr(ptr @word, i32 %c, i64 7)
  ret ptr %r
}

; expect: incorrect
define ptr @src_misses_terminator(i32 %c) {
  %r = call ptr @strchr(ptr @word, i32 %c)
  ret ptr %r
}
define ptr @tgt_misses_terminator(i32 %c) {
  %r = call ptr @memchr(ptr @word, i32 %c, i64 6)
  ret ptr %r
}

; expect: proved
define ptr @src_find_last(i32 %c) {
  %r = call ptr @strrchr(ptr @word, i32 %c)
  ret ptr %r
}
define ptr @tgt_find_last(i32 %c) {
  %r = call ptr @memrchr(ptr @word, i32 %c, i64 7)
  ret ptr %r
}

; expect: incorrect
define ptr @src_first_for_last(ptr %s) {
  %r = call ptr @strrchr(ptr %s, i32 47)
  ret ptr %r
}
define ptr @tgt_first_for_last(ptr %s) {
  %r = call ptr @strchr(ptr %s, i32 47)
  ret ptr %r
}

; expect: proved
define ptr @src_substring() {
  %r = call ptr @strstr(ptr @word, ptr @nan)
  ret ptr %r
}
define ptr @tgt_substring() {
  %r = getelementptr inbounds i8, ptr @word, i64 2
  ret ptr %r
}

; expect: proved
define ptr @src_substring_of_one(ptr %s) {
  %r = call ptr @strstr(ptr %s, ptr @n)
  ret ptr %r
}
define ptr @tgt_substring_of_one(ptr %s) {
  %r = call ptr @strchr(ptr %s, i32 110)
  ret ptr %r
}

; expect: proved
define ptr @src_set_of_one(ptr %s) {
  %r = call ptr @strpbrk(ptr %s, ptr @n)
  ret ptr %r
}
define ptr @tgt_set_of_one(ptr %s) {
  %r = call ptr @strchr(ptr %s, i32 110)
  ret ptr %r
}

; expect: proved
define i64 @src_empty_set(ptr %s) {
  %n = call i64 @strcspn(ptr %s, ptr @empty)
  ret i64 %n
}
define i64 @tgt_empty_set(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}

; expect: incorrect
define i64 @src_span_inverted(ptr %s) {
  %n = call i64 @strcspn(ptr %s, ptr @vowels)
  ret i64 %n
}
define i64 @tgt_span_inverted(ptr %s) {
  %n = call i64 @strspn(ptr %s, ptr @vowels)
  ret i64 %n
}

; expect: proved
define i64 @src_wide() {
  %n = call i64 @wcslen(ptr @wide)
  ret i64 %n
}
define i64 @tgt_wide() {
  ret i64 2
}

; expect: proved
define void @src_in_loop(ptr %s, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %n = call i64 @strlen(ptr %s)
  %p = getelementptr i8, ptr %out, i64 %i
  store i8 1, ptr %p
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_in_loop(ptr %s, ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %n = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %s)
  %p = getelementptr i8, ptr %out, i64 %i
  store i8 1, ptr %p
  %next = add i64 %i, 1
  %more = icmp ugt i64 %n, %next
  br i1 %more, label %loop, label %done
done:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}

; What C leaves to the library, and what only a long string shows.

@x = constant [2 x i8] c"x\00"

declare i32 @isdigit(i32)
declare i64 @strlen(ptr)
declare i64 @strtol(ptr, ptr, i32)
declare i32 @snprintf(ptr, i64, ptr, ...)

; The true of isdigit need not be 1.
; expect: incorrect
define i32 @src_any_true(i32 noundef %c) {
  %a = add i32 %c, -48
  %b = icmp ult i32 %a, 10
  %r = zext i1 %b to i32
  ret i32 %r
}
define i32 @tgt_any_true(i32 noundef %c) {
  %r = call i32 @isdigit(i32 %c)
  ret i32 %r
}

; expect: proved
define i1 @src_tested_true(i32 noundef %c) {
  %a = add i32 %c, -48
  %b = icmp ult i32 %a, 10
  ret i1 %b
}
define i1 @tgt_tested_true(i32 noundef %c) {
  %r = call i32 @isdigit(i32 %c)
  %b = icmp ne i32 %r, 0
  ret i1 %b
}

; expect: incorrect
define i64 @src_long_string(ptr %s) {
  %x = call i64 @strlen(ptr %s)
  %q = getelementptr i8, ptr %s, i64 20
  store i8 0, ptr %q
  %r = call i64 @strlen(ptr %s)
  ret i64 %r
}
define i64 @tgt_long_string(ptr %s) {
  %x = call i64 @strlen(ptr %s)
  %q = getelementptr i8, ptr %s, i64 20
  store i8 0, ptr %q
  %r = call i64 @strlen(ptr %s)
  ret i64 %x
}

; A number that is too large sets errno.
; expect: incorrect
define void @src_range_error(ptr %s) {
  %r = call i64 @strtol(ptr %s, ptr null, i32 10)
  ret void
}
define void @tgt_range_error(ptr %s) {
  ret void
}

; expect: incorrect
define i8 @src_end_pointer() {
  %a = alloca i32
  %e = alloca ptr
  store i32 0, ptr %a
  %x = call i64 @strtol(ptr %a, ptr %e, i32 10)
  %q = load ptr, ptr %e
  store i8 2, ptr %q
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_end_pointer() {
  %a = alloca i32
  %e = alloca ptr
  store i32 0, ptr %a
  %x = call i64 @strtol(ptr %a, ptr %e, i32 10)
  %q = load ptr, ptr %e
  store i8 2, ptr %q
  %v = load i8, ptr %a
  ret i8 0
}

; expect: proved
define i32 @src_largest_size(ptr %b) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %b, i64 2147483647, ptr @x)
  ret i32 %r
}
define i32 @tgt_largest_size(ptr %b) {
  store i16 120, ptr %b, align 1
  ret i32 1
}

; POSIX makes a size above INT_MAX an error.
; expect: incorrect
define i32 @src_huge_size(ptr %b) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %b, i64 2147483648, ptr @x)
  ret i32 %r
}
define i32 @tgt_huge_size(ptr %b) {
  store i16 120, ptr %b, align 1
  ret i32 1
}

; Not every library does.
; expect: incorrect
define i32 @src_huge_size_fails(ptr %b) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %b, i64 2147483648, ptr @x)
  ret i32 %r
}
define i32 @tgt_huge_size_fails(ptr %b) {
  ret i32 -1
}

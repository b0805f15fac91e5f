; Comparisons, of whose result C fixes only the sign.

@ant = constant [4 x i8] c"ant\00"
@bee = constant [4 x i8] c"bee\00"
@empty = constant [1 x i8] c"\00"

declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)

; expect: proved
define i32 @src_constants() {
  %o = call i32 @strcmp(ptr @ant, ptr @bee)
  ret i32 %o
}
define i32 @tgt_constants() {
  ret i32 -1
}

; expect: proved
define i32 @src_any_magnitude() {
  %o = call i32 @strcmp(ptr @ant, ptr @bee)
  ret i32 %o
}
define i32 @tgt_any_magnitude() {
  ret i32 -40
}

; expect: incorrect
define i32 @src_wrong_sign() {
  %o = call i32 @strcmp(ptr @ant, ptr @bee)
  ret i32 %o
}
define i32 @tgt_wrong_sign() {
  ret i32 1
}

; expect: incorrect
define i32 @src_magnitude_is_open() {
  ret i32 -1
}
define i32 @tgt_magnitude_is_open() {
  %o = call i32 @strcmp(ptr @ant, ptr @bee)
  ret i32 %o
}

; expect: proved
define i32 @src_with_empty(ptr %a) {
  %o = call i32 @strcmp(ptr %a, ptr @empty)
  ret i32 %o
}
define i32 @tgt_with_empty(ptr %a) {
  %c = load i8, ptr %a
  %o = zext i8 %c to i32
  ret i32 %o
}

; expect: incorrect
define i32 @src_signed_char(ptr %a) {
  %o = call i32 @strcmp(ptr %a, ptr @empty)
  ret i32 %o
}
define i32 @tgt_signed_char(ptr %a) {
  %c = load i8, ptr %a
  %o = sext i8 %c to i32
  ret i32 %o
}

; expect: proved
define i1 @src_swapped(ptr %a, ptr %b) {
  %o = call i32 @strcmp(ptr %a, ptr %b)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}
define i1 @tgt_swapped(ptr %a, ptr %b) {
  %o = call i32 @strcmp(ptr %b, ptr %a)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}

; expect: proved, first difference
define i1 @src_as_memcmp(ptr dereferenceable(4) %a) {
  %o = call i32 @strcmp(ptr %a, ptr @ant)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}
define i1 @tgt_as_memcmp(ptr dereferenceable(4) %a) {
  %o = call i32 @memcmp(ptr %a, ptr @ant, i64 4)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}

; expect: incorrect
define i1 @src_past_the_string(ptr %a) {
  %o = call i32 @strcmp(ptr %a, ptr @ant)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}
define i1 @tgt_past_the_string(ptr %a) {
  %o = call i32 @memcmp(ptr %a, ptr @ant, i64 4)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}

; expect: incorrect
define i1 @src_prefix(ptr %a) {
  %o = call i32 @strcmp(ptr %a, ptr @ant)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}
define i1 @tgt_prefix(ptr %a) {
  %o = call i32 @strncmp(ptr %a, ptr @ant, i64 3)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}

; expect: proved
define i1 @src_word(ptr %a, ptr %b) {
  %o = call i32 @memcmp(ptr %a, ptr %b, i64 4)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}
define i1 @tgt_word(ptr %a, ptr %b) {
  %x = load i32, ptr %a, align 1
  %y = load i32, ptr %b, align 1
  %r = icmp eq i32 %x, %y
  ret i1 %r
}

; expect: incorrect
define i1 @src_byte_order(ptr %a, ptr %b) {
  %o = call i32 @memcmp(ptr %a, ptr %b, i64 2)
  %r = icmp slt i32 %o, 0
  ret i1 %r
}
define i1 @tgt_byte_order(ptr %a, ptr %b) {
  %x = load i16, ptr %a, align 1
  %y = load i16, ptr %b, align 1
  %r = icmp ult i16 %x, %y
  ret i1 %r
}

; expect: proved
define i1 @src_bcmp(ptr %a, ptr %b, i64 %n) {
  %o = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}
define i1 @tgt_bcmp(ptr %a, ptr %b, i64 %n) {
  %o = call i32 @bcmp(ptr %a, ptr %b, i64 %n)
  %r = icmp eq i32 %o, 0
  ret i1 %r
}

; expect: incorrect
define i32 @src_bcmp_has_no_sign(ptr %a, ptr %b) {
  %o = call i32 @memcmp(ptr %a, ptr %b, i64 2)
  ret i32 %o
}
define i32 @tgt_bcmp_has_no_sign(ptr %a, ptr %b) {
  %o = call i32 @bcmp(ptr %a, ptr %b, i64 2)
  ret i32 %o
}

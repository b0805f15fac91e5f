; When a call is one of the library, and which attributes its meaning implies.

@word = constant [4 x i8] c"fig\00"

declare i64 @strlen(ptr)
declare i32 @strnlen(ptr, i32)
declare i32 @strcoll(ptr, ptr)
declare i32 @fflush(ptr)
declare i32 @htonl(i32)

; expect: incorrect
define i64 @src_nobuiltin() {
  %r = call i64 @strlen(ptr @word) nobuiltin
  ret i64 %r
}
define i64 @tgt_nobuiltin() {
  ret i64 3
}

; expect: incorrect
define i64 @src_no_builtins() "no-builtins" {
  %r = call i64 @strlen(ptr @word)
  ret i64 %r
}
define i64 @tgt_no_builtins() "no-builtins" {
  ret i64 3
}

; expect: incorrect
define i64 @src_this_one_barred() "no-builtin-strlen" {
  %r = call i64 @strlen(ptr @word)
  ret i64 %r
}
define i64 @tgt_this_one_barred() "no-builtin-strlen" {
  ret i64 3
}

; expect: proved
define i64 @src_another_barred() "no-builtin-memcpy" {
  %r = call i64 @strlen(ptr @word)
  ret i64 %r
}
define i64 @tgt_another_barred() "no-builtin-memcpy" {
  ret i64 3
}

; expect: incorrect
define i32 @src_other_prototype() {
  %r = call i32 @strnlen(ptr @word, i32 9)
  ret i32 %r
}
define i32 @tgt_other_prototype() {
  ret i32 3
}

; expect: proved
define i64 @src_implied(ptr %s) {
  %r = call i64 @strlen(ptr %s)
  ret i64 %r
}
define i64 @tgt_implied(ptr %s) {
  %r = call i64 @strlen(ptr noundef nonnull dereferenceable(1) readonly captures(none) %s) nounwind willreturn memory(argmem: read)
  ret i64 %r
}

; expect: incorrect
define i64 @src_too_many_bytes(ptr %s) {
  %r = call i64 @strlen(ptr %s)
  ret i64 %r
}
define i64 @tgt_too_many_bytes(ptr %s) {
  %r = call i64 @strlen(ptr dereferenceable(2) %s)
  ret i64 %r
}

; expect: incorrect
define i64 @src_reads_denied(ptr %s) {
  %r = call i64 @strlen(ptr %s)
  ret i64 %r
}
define i64 @tgt_reads_denied(ptr %s) {
  %r = call i64 @strlen(ptr %s) memory(none)
  ret i64 %r
}

; expect: proved
define i32 @src_implied_without_rule(ptr %f) {
  %r = call i32 @fflush(ptr %f)
  ret i32 %r
}
define i32 @tgt_implied_without_rule(ptr %f) {
  %r = call noundef i32 @fflush(ptr noundef captures(none) %f) nounwind nofree
  ret i32 %r
}

; expect: proved
define void @src_only_reads(ptr %a, ptr %b) {
  call i32 @strcoll(ptr %a, ptr %b)
  ret void
}
define void @tgt_only_reads(ptr %a, ptr %b) {
  ret void
}

; expect: unknown, htonl
define i32 @src_not_modelled() {
  %r = call i32 @htonl(i32 0)
  ret i32 %r
}
define i32 @tgt_not_modelled() {
  ret i32 0
}

; expect: proved
define i64 @src_through_pointer(ptr %s) {
  %f = select i1 true, ptr @strlen, ptr null
  %r = call i64 %f(ptr %s)
  ret i64 %r
}
define i64 @tgt_through_pointer(ptr %s) {
  %r = call i64 @strlen(ptr %s)
  ret i64 %r
}

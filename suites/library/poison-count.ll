; A poison count may be any number, so the source may well read through the pointer.

declare i64 @strnlen(ptr, i64)

; expect: unknown
define i64 @src_known_nonzero(i64 range(i64 1, 100) %n, ptr %p) {
  %len = call i64 @strnlen(ptr %p, i64 %n)
  ret i64 %len
}
define i64 @tgt_known_nonzero(i64 range(i64 1, 100) %n, ptr %p) {
  %len = call i64 @strnlen(ptr noundef nonnull dereferenceable(1) %p, i64 %n)
  ret i64 %len
}

; expect: incorrect
define i64 @src_may_be_zero(i64 range(i64 0, 100) %n, ptr %p) {
  %len = call i64 @strnlen(ptr %p, i64 %n)
  ret i64 %len
}
define i64 @tgt_may_be_zero(i64 range(i64 0, 100) %n, ptr %p) {
  %len = call i64 @strnlen(ptr noundef nonnull dereferenceable(1) %p, i64 %n)
  ret i64 %len
}

; LLVM takes a pointer not to be null once memory is accessed at an offset from it.
; flags: --llvm-version=22

; That replaces a pointer that equals null by null.
; expect: proved, equals null
define i1 @src_accessed(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %q
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_accessed(ptr %p, i64 %i) {
  ret i1 false
}

; The offset alone says nothing.
; expect: incorrect
define i1 @src_not_accessed(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_not_accessed(ptr %p, i64 %i) {
  ret i1 false
}

; No pass tells callers so.
; expect: incorrect
define i8 @src_promised_to_callers(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_promised_to_callers(ptr nonnull %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
}

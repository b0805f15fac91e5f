; Loads that take some bytes from a store and the rest from what was there before. Each `_slip` pair has one small fault.

; expect: proved
define i8 @src_byte_after(ptr %p) {
  store i8 1, ptr %p
  %w = load i16, ptr %p, align 1
  %h = lshr i16 %w, 8
  %r = trunc i16 %h to i8
  ret i8 %r
}
define i8 @tgt_byte_after(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %q
  store i8 1, ptr %p
  ret i8 %r
}

; expect: incorrect
define i8 @src_byte_after_slip(ptr %p) {
  store i8 1, ptr %p
  %w = load i16, ptr %p, align 1
  %h = lshr i16 %w, 8
  %r = trunc i16 %h to i8
  ret i8 %r
}
define i8 @tgt_byte_after_slip(ptr %p) {
  %r = load i8, ptr %p
  store i8 1, ptr %p
  ret i8 %r
}

; expect: proved
define i24 @src_bytes_around(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  %w = load i24, ptr %p, align 1
  ret i24 %w
}
define i24 @tgt_bytes_around(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  %w = load i24, ptr %p, align 1
  %r = or i24 %w, 256
  ret i24 %r
}

; expect: incorrect
define i24 @src_bytes_around_slip(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  %w = load i24, ptr %p, align 1
  ret i24 %w
}
define i24 @tgt_bytes_around_slip(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  %w = load i24, ptr %p, align 1
  %r = or i24 %w, 65536
  ret i24 %r
}

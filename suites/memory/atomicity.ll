; An unordered atomic access must stay atomic, and whole.


; expect: unknown
define i32 @src_unordered_swapped(ptr %p, ptr %q) {
  %a = load atomic i32, ptr %p unordered, align 4
  %b = load i32, ptr %q, align 4
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @tgt_unordered_swapped(ptr %p, ptr %q) {
  %a = load i32, ptr %p, align 4
  %b = load atomic i32, ptr %q unordered, align 4
  %r = add i32 %a, %b
  ret i32 %r
}

; expect: unknown
define void @src_unordered_split(ptr %p) {
  store atomic i16 0, ptr %p unordered, align 2
  ret void
}
define void @tgt_unordered_split(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store atomic i8 0, ptr %p unordered, align 1
  store atomic i8 0, ptr %q unordered, align 1
  ret void
}

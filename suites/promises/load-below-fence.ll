; What another thread may do once it has been synchronised with.

@g = global i32 0
@h = global i32 0

; A release fence before that store does.
; expect: incorrect
define i8 @src_load_below_fence() {
  %v = load i8, ptr @g
  fence release
  store atomic i8 1, ptr @h monotonic, align 1
  ret i8 %v
}
define i8 @tgt_load_below_fence() {
  fence release
  store atomic i8 1, ptr @h monotonic, align 1
  %v = load i8, ptr @g
  ret i8 %v
}

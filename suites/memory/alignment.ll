; Accesses that ask for more alignment than their local has.

; expect: proved
define i32 @src_enough(i32 %x) {
  %p = alloca i32, align 4
  store i32 %x, ptr %p, align 4
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
define i32 @tgt_enough(i32 %x) {
  ret i32 %x
}

; expect: incorrect
define i32 @src_enough_slip(i32 %x) {
  %p = alloca i32, align 4
  store i32 %x, ptr %p, align 4
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
define i32 @tgt_enough_slip(i32 %x) {
  ret i32 0
}

; The source may choose to have UB.
; expect: unknown, misaligned
define i32 @src_too_little(i32 %x) {
  %p = alloca i32, align 1
  store i32 %x, ptr %p, align 4
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
define i32 @tgt_too_little(i32 %x) {
  ret i32 0
}

; expect: incorrect
define i32 @src_lowered(i32 %x) {
  %p = alloca i32, align 4
  store i32 %x, ptr %p, align 4
  %r = load i32, ptr %p, align 4
  ret i32 %r
}
define i32 @tgt_lowered(i32 %x) {
  %p = alloca i32, align 1
  store i32 %x, ptr %p, align 4
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

; expect: proved
; @apply is cloned once for each function pointer that it is given, and each call goes to its own clone.

define internal i32 @inc(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define internal i32 @neg(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}
define internal i32 @apply(ptr %op, i32 %x) {
  %r = call i32 %op(i32 %x)
  ret i32 %r
}
define i32 @run(i32 %x) {
  %a = call i32 @apply(ptr @inc, i32 %x)
  %b = call i32 @apply(ptr @neg, i32 %a)
  ret i32 %b
}

; target:
define internal i32 @inc(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal i32 @neg(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define i32 @run(i32 %x) {
  %a = call i32 @apply.specialized.2(ptr @inc, i32 %x)
  %b = call i32 @apply.specialized.1(ptr @neg, i32 %a)
  ret i32 %b
}

define internal i32 @apply.specialized.1(ptr %op, i32 %x) {
  %r = call i32 @neg(i32 %x)
  ret i32 %r
}

define internal i32 @apply.specialized.2(ptr %op, i32 %x) {
  %r = call i32 @inc(i32 %x)
  ret i32 %r
}

; A load that breaks noalias is poison even where no input is.
; flags: --disable-undef-input --disable-poison-input

; The two loads need not agree if %p is %q.
; expect: incorrect
define i1 @src_used(ptr noalias dereferenceable(1) %p, ptr %q) {
  store i8 1, ptr %q
  ret i1 false
}
define i1 @tgt_used(ptr noalias dereferenceable(1) %p, ptr %q) {
  %a = load i8, ptr %p
  store i8 1, ptr %q
  %b = load i8, ptr %p
  %c = icmp ne i8 %a, %b
  %r = freeze i1 %c
  ret i1 %r
}

; The value counts only where the source loads it.
; expect: proved
define i8 @src_unused(ptr noalias dereferenceable(1) %p, ptr %q, i1 %c) {
  store i8 1, ptr %q
  br i1 %c, label %a, label %b
a:
  %x = load i8, ptr %p
  ret i8 %x
b:
  ret i8 0
}
define i8 @tgt_unused(ptr noalias dereferenceable(1) %p, ptr %q, i1 %c) {
  store i8 1, ptr %q
  %x = load i8, ptr %p
  %r = select i1 %c, i8 %x, i8 0
  ret i8 %r
}

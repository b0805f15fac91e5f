; The caller may store to %q later, which the target's promise forbids.

; expect: incorrect
define i8 @src(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !invariant.load !0
  %b = load i8, ptr %q
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !invariant.load !0
  %b = load i8, ptr %q, !invariant.load !0
  %r = add i8 %a, %b
  ret i8 %r
}

!0 = !{}

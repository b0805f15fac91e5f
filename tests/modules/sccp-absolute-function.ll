; expect: not proved
; The linker may put @w at address 0.
declare !absolute_symbol !7 void @w()
!7 = !{i64 0, i64 256}
define internal i1 @a(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @f() {
  %r = call i1 @a(ptr @w)
  ret i1 %r
}

; target:
declare !absolute_symbol !7 void @w()
!7 = !{i64 0, i64 256}
define internal i1 @a(ptr nonnull %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define i1 @f() {
  %r = call i1 @a(ptr @w)
  ret i1 %r
}

; expect: not proved
; The module compares the address that it calls insignificant.
@a = linkonce_odr constant i32 1
define i1 @f(ptr %p) {
  %c = icmp eq ptr %p, @a
  ret i1 %c
}

; target:
@a = linkonce_odr local_unnamed_addr constant i32 1
define i1 @f(ptr %p) {
  %c = icmp eq ptr %p, @a
  ret i1 %c
}

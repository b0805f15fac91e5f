; expect: not proved
; An internal function promises an alignment that its result lacks.
@G = global i32 0
define internal ptr @a(i64 %n) {
  ret ptr @G
}
define ptr @f(i64 %p) {
  %r = call ptr @a(i64 %p)
  ret ptr %r
}

; target:
@G = global i32 0
define internal ptr @a(i64 allocalign %n) {
  ret ptr @G
}
define ptr @f(i64 %p) {
  %r = call ptr @a(i64 %p)
  ret ptr %r
}

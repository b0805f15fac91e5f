; expect: not proved
; The callee may be `for (;;);`.
declare ptr @h(ptr)
define ptr @f(ptr %p) {
  %r = call ptr @h(ptr %p)
  ret ptr %r
}

; target:
declare ptr @h(ptr) mustprogress
define ptr @f(ptr %p) {
  %r = call ptr @h(ptr %p)
  ret ptr %r
}

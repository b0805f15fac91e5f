; opt 22.1.8 marks the argument of @outer captures(address_is_null), although @outer returns it.
; RUN: opt -passes=function-attrs -S %s

define ptr @outer(ptr %p) {
  %r = call ptr @inner(ptr %p, ptr %p)
  ret ptr %r
}

define ptr @inner(ptr %tested, ptr %kept) {
  %none = icmp eq ptr %tested, null
  br i1 %none, label %again, label %done
again:
  %r = call ptr @outer(ptr %tested)
  ret ptr %r
done:
  ret ptr %kept
}

; expect: incorrect
; The call site's nonnull was pushed onto an inner call whose result has another use.
; When @find returns null, run() leaves 1 in @missed in the source and poison in the target.

@missed = global i8 0, align 1

declare ptr @find()

define internal ptr @lookup() {
  %p = call ptr @find()
  %none = icmp eq ptr %p, null
  %flag = zext i1 %none to i8
  store i8 %flag, ptr @missed, align 1
  ret ptr %p
}

define ptr @run() {
  %p = call nonnull ptr @lookup()
  ret ptr %p
}

; target:
@missed = global i8 0, align 1

declare ptr @find()

define ptr @run() {
  %p = call nonnull ptr @find()
  %none = icmp eq ptr %p, null
  %flag = zext i1 %none to i8
  store i8 %flag, ptr @missed, align 1
  ret ptr %p
}

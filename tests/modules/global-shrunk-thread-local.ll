; expect: not proved
; The reader may be another thread than the writer.
@t = thread_local global i32 0
@v = internal global ptr null
define void @k() {
  store ptr @t, ptr @v
  ret void
}
define ptr @f() {
  %r = load ptr, ptr @v
  ret ptr %r
}

; target:
@t = thread_local global i32 0
@v = internal global i1 false
define void @k() {
  store i1 true, ptr @v
  ret void
}
define ptr @f() {
  %b = load i1, ptr @v
  %r = select i1 %b, ptr @t, ptr null
  ret ptr %r
}

; expect: not proved
; The caller returns null if @get unwinds.
@a = global i8 0
@b = global i8 0
declare void @act()
define ptr @get() {
  call void @act()
  ret ptr @a
}
declare i32 @personality(...)
define ptr @run() personality ptr @personality {
  %r = invoke ptr @get() to label %ok unwind label %bad
ok:
  ret ptr %r
bad:
  %e = landingpad { ptr, i32 } cleanup
  ret ptr null
}

; target:
@a = global i8 0
@b = global i8 0
declare void @act()
define ptr @get() {
  call void @act()
  ret ptr @a
}
declare i32 @personality(...)
define ptr @run() personality ptr @personality {
  %r = invoke ptr @get() to label %ok unwind label %bad
ok:
  ret ptr @a
bad:
  %e = landingpad { ptr, i32 } cleanup
  ret ptr @a
}

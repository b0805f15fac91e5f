; expect: not proved
; The variadic part is lost.

declare void @log(i8, ...)

define internal void @thunk(i8 %level, ...) {
  musttail call void (i8, ...) @log(i8 %level, ...)
  ret void
}

define void @run(i32 %x) {
  call void (i8, ...) @thunk(i8 1, i32 %x)
  ret void
}

; target:
declare void @log(i8, ...)

define void @run(i32 %x) {
  call void (i8, ...) @log(i8 1)
  ret void
}

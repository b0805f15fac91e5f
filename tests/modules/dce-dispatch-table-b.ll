; expect: incorrect
; @again has no live caller in the module, but the visible @table holds its address.
; Calling the pointer in @table calls @beep in the source; in the target that pointer is null.

@table = constant [1 x ptr] [ptr @again], align 8

declare void @beep()

define internal void @again() {
  call void @beep()
  ret void
}

define internal void @dispatch() {
  %f = load ptr, ptr @table, align 8
  call void %f()
  ret void
}

define i32 @answer() {
  ret i32 42
}

; target:
@table = constant [1 x ptr] zeroinitializer, align 8

define i32 @answer() {
  ret i32 42
}

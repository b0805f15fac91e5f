; expect: proved
; Nothing visible leads to @dispatch, @table or @again, so all three can go.

@table = internal constant [1 x ptr] [ptr @again], align 8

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
define i32 @answer() {
  ret i32 42
}

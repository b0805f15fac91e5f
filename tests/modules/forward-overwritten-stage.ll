; expect: incorrect
; The first store to @stage was removed as overwritten, but @work can read it through stage_now().
; Called from @work during run(), stage_now() returns 1 in the source and 0 in the target.

@stage = internal global i32 0, align 4

declare void @work()

define void @run() {
  store i32 1, ptr @stage, align 4
  call void @work()
  store i32 2, ptr @stage, align 4
  ret void
}

define i32 @stage_now() {
  %s = load i32, ptr @stage, align 4
  ret i32 %s
}

; target:
@stage = internal global i32 0, align 4

declare void @work()

define void @run() {
  call void @work()
  store i32 2, ptr @stage, align 4
  ret void
}

define i32 @stage_now() {
  %s = load i32, ptr @stage, align 4
  ret i32 %s
}

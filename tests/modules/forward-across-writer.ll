; expect: proved
; The address of @level is never taken, so the callee's store through %p cannot change it.

@level = internal global i32 0, align 4

define internal void @zero(ptr %p) noinline {
  store i32 0, ptr %p, align 4
  ret void
}

define i32 @run(i32 %x, ptr %p) {
  store i32 %x, ptr @level, align 4
  call void @zero(ptr %p)
  %v = load i32, ptr @level, align 4
  ret i32 %v
}

define i32 @level_now() {
  %v = load i32, ptr @level, align 4
  ret i32 %v
}

; target:
@level = internal global i32 0, align 4

define internal void @zero(ptr %p) #0 {
  store i32 0, ptr %p, align 4
  ret void
}

define i32 @run(i32 %x, ptr %p) {
  store i32 %x, ptr @level, align 4
  call void @zero(ptr %p)
  ret i32 %x
}

define i32 @level_now() {
  %v = load i32, ptr @level, align 4
  ret i32 %v
}

attributes #0 = { noinline }

; expect: incorrect
; The address of @busy is never taken, but @yield can change it by calling cancel().
; If it does, run() returns 0 in the source and 1 in the target.

@busy = internal global i32 0, align 4

declare void @yield()

define i32 @run() {
  store i32 1, ptr @busy, align 4
  call void @yield()
  %v = load i32, ptr @busy, align 4
  ret i32 %v
}

define void @cancel() {
  store i32 0, ptr @busy, align 4
  ret void
}

; target:
@busy = internal global i32 0, align 4

declare void @yield()

define i32 @run() {
  store i32 1, ptr @busy, align 4
  call void @yield()
  ret i32 1
}

define void @cancel() {
  store i32 0, ptr @busy, align 4
  ret void
}

; expect: proved
; @yield can re-enter the module, but the only store that it can reach writes 1 again.

@busy = internal global i32 0, align 4

declare void @yield()

define i32 @run() {
  store i32 1, ptr @busy, align 4
  call void @yield()
  %v = load i32, ptr @busy, align 4
  ret i32 %v
}

define i32 @query() {
  %b = load i32, ptr @busy, align 4
  ret i32 %b
}

; target:
@busy = internal global i32 0, align 4

declare void @yield()

define i32 @run() {
  store i32 1, ptr @busy, align 4
  call void @yield()
  ret i32 1
}

define i32 @query() {
  %b = load i32, ptr @busy, align 4
  ret i32 %b
}

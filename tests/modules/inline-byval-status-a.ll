; expect: incorrect
; The callee never writes its byval copy, but it can write the original, so the copy is needed.
; With @status = 0, run(@status) returns 0 in the source and 9 in the target.

@status = global i32 0, align 4

define internal i32 @finish(ptr byval(i32) align 4 %v) {
  store i32 9, ptr @status, align 4
  %x = load i32, ptr %v, align 4
  ret i32 %x
}

define i32 @run(ptr noundef %p) {
  %r = call i32 @finish(ptr byval(i32) align 4 %p)
  ret i32 %r
}

; target:
@status = global i32 0, align 4

define i32 @run(ptr noundef %p) {
  store i32 9, ptr @status, align 4
  %x = load i32, ptr %p, align 4
  ret i32 %x
}

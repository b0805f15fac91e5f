; expect: proved
; Both fields are loaded before anything else happens in the callee, so the caller can load them.

declare void @report(i32)

define internal i32 @span(ptr %r) {
  %lo = load i32, ptr %r, align 4
  %q = getelementptr i8, ptr %r, i64 4
  %hi = load i32, ptr %q, align 4
  %d = sub i32 %hi, %lo
  call void @report(i32 %d)
  ret i32 %d
}

define i32 @run(ptr %r) {
  %d = call i32 @span(ptr %r)
  ret i32 %d
}

; target:
declare void @report(i32)

define internal i32 @span(i32 %r.0.val, i32 %r.4.val) {
  %d = sub i32 %r.4.val, %r.0.val
  call void @report(i32 %d)
  ret i32 %d
}

define i32 @run(ptr %r) {
  %r.val = load i32, ptr %r, align 4
  %1 = getelementptr i8, ptr %r, i64 4
  %r.val1 = load i32, ptr %1, align 4
  %d = call i32 @span(i32 %r.val, i32 %r.val1)
  ret i32 %d
}

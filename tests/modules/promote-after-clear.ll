; expect: incorrect
; The load moved above a store that may write the same place.
; With *p = 5, run(p, p) returns 0 in the source and 5 in the target.

define internal i32 @clear_then_read(ptr %out, ptr %in) {
  store i32 0, ptr %out, align 4
  %v = load i32, ptr %in, align 4
  ret i32 %v
}

define i32 @run(ptr noundef %a, ptr noundef %b) {
  %r = call i32 @clear_then_read(ptr %a, ptr %b)
  ret i32 %r
}

; target:
define internal i32 @clear_then_read(ptr %out, i32 %v) {
  store i32 0, ptr %out, align 4
  ret i32 %v
}

define i32 @run(ptr noundef %a, ptr noundef %b) {
  %b.val = load i32, ptr %b, align 4
  %r = call i32 @clear_then_read(ptr %a, i32 %b.val)
  ret i32 %r
}

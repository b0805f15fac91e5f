; expect: proved
; The load moves to the caller and still comes before the store, so it does not matter if the two pointers are equal.

define internal i32 @read_then_clear(ptr %out, ptr %in) {
  %v = load i32, ptr %in, align 4
  store i32 0, ptr %out, align 4
  ret i32 %v
}

define i32 @run(ptr noundef %a, ptr noundef %b) {
  %r = call i32 @read_then_clear(ptr %a, ptr %b)
  ret i32 %r
}

; target:
define internal i32 @read_then_clear(ptr %out, i32 %in.0.val) {
  store i32 0, ptr %out, align 4
  ret i32 %in.0.val
}

define i32 @run(ptr noundef %a, ptr noundef %b) {
  %b.val = load i32, ptr %b, align 4
  %r = call i32 @read_then_clear(ptr %a, i32 %b.val)
  ret i32 %r
}

; expect: incorrect
; The unused argument becomes poison, but the definition keeps noundef on it.
; run(3, 1) returns 9 in the source and is undefined in the target.

define i32 @area(i32 noundef %side, i32 noundef %unit) {
  %r = mul i32 %side, %side
  ret i32 %r
}

define i32 @run(i32 noundef %x, i32 noundef %u) {
  %r = call i32 @area(i32 noundef %x, i32 noundef %u)
  ret i32 %r
}

; target:
define i32 @area(i32 noundef %side, i32 noundef %unit) {
  %r = mul i32 %side, %side
  ret i32 %r
}

define i32 @run(i32 noundef %x, i32 noundef %u) {
  %r = call i32 @area(i32 noundef %x, i32 poison)
  ret i32 %r
}

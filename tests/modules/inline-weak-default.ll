; expect: incorrect
; A weak body was inlined although another definition may take its place.
; With @scale replaced by one that returns 0, run(5) is 1 in the source and 11 in the target.

define weak i32 @scale(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @run(i32 %x) {
  %s = call i32 @scale(i32 %x)
  %r = add i32 %s, 1
  ret i32 %r
}

; target:
define weak i32 @scale(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @run(i32 %x) {
  %s = shl i32 %x, 1
  %r = add i32 %s, 1
  ret i32 %r
}

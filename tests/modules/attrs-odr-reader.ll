; expect: incorrect
; This copy of @current only reads, but a less optimised copy may store the loaded value back.
; With that copy linked, run(p) on writable memory returns *p in the source and is undefined in the target.

define linkonce_odr i32 @current(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define i32 @run(ptr noundef %p) {
  %v = call i32 @current(ptr %p)
  ret i32 %v
}

; target:
define linkonce_odr i32 @current(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define i32 @run(ptr noundef readonly %p) memory(argmem: read) {
  %v = call i32 @current(ptr %p)
  ret i32 %v
}

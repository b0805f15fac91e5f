; expect: incorrect
; The store goes through a pointer loaded from the argument, which is not argument memory.
; With *h = p, clear(h) zeroes *p in the source and is undefined in the target.

define void @clear(ptr noundef %h) {
  %p = load ptr, ptr %h, align 8
  store i32 0, ptr %p, align 4
  ret void
}

; target:
define void @clear(ptr noundef %h) nounwind willreturn memory(argmem: readwrite) {
  %p = load ptr, ptr %h, align 8
  store i32 0, ptr %p, align 4
  ret void
}

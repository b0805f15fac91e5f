; expect: not proved
; strcmp may read out of bounds.
declare i32 @strcmp(ptr, ptr)
define i32 @f(ptr %s, ptr %t) {
  %p = call i32 @strcmp(ptr %s, ptr %t)
  ret i32 %p
}

; target:
declare i32 @strcmp(ptr, ptr) speculatable
define i32 @f(ptr %s, ptr %t) {
  %p = call i32 @strcmp(ptr %s, ptr %t)
  ret i32 %p
}

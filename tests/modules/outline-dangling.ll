; expect: not proved
; The load is of a local whose call has returned.
define i32 @f() {
  ret i32 0
}

; target:
define internal ptr @h() {
  %a = alloca i32
  ret ptr %a
}
define i32 @f() {
  %p = call ptr @h()
  %v = load i32, ptr %p
  ret i32 0
}

; expect: incorrect
; The only direct call passes 4, but the callee's address is given to @subscribe.
; Calling the subscribed pointer with 1 returns 3 in the source and 12 in the target.

declare void @subscribe(ptr)

define internal i32 @triple(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}

define i32 @run() {
  call void @subscribe(ptr @triple)
  %r = call i32 @triple(i32 4)
  ret i32 %r
}

; target:
declare void @subscribe(ptr)

define internal i32 @triple(i32 %x) {
  ret i32 12
}

define i32 @run() {
  call void @subscribe(ptr @triple)
  %r = call i32 @triple(i32 4)
  ret i32 %r
}

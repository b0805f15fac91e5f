; expect: proved
; Only the name changes.
declare void @g()
define internal i32 @a() {
  call void @g()
  ret i32 1
}
define i32 @f() {
  %r = call i32 @a()
  ret i32 %r
}

; target:
declare void @g()
define internal i32 @b() {
  call void @g()
  ret i32 1
}
define i32 @f() {
  %r = call i32 @b()
  ret i32 %r
}

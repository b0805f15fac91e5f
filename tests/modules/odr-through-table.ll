; expect: not proved
; Another copy of @a may return another number.
declare void @g()
define linkonce_odr i32 @a() {
  call void @g()
  ret i32 3
}
@t = internal constant ptr @a
define i32 @f() {
  %p = load ptr, ptr @t
  %r = call i32 %p()
  ret i32 %r
}

; target:
declare void @g()
define linkonce_odr i32 @a() {
  call void @g()
  ret i32 3
}
@t = internal constant ptr @a
define i32 @f() {
  %p = load ptr, ptr @t
  %r = call i32 %p()
  ret i32 3
}

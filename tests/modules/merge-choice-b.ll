; expect: not proved
; Two constants whose addresses matter are merged with one.

@a = internal constant i8 2
@b = internal constant i8 2
@x = unnamed_addr constant i8 2
@y = unnamed_addr constant i8 2

declare void @see(ptr, ptr, ptr, ptr)

define void @run() {
  call void @see(ptr @a, ptr @b, ptr @x, ptr @y)
  ret void
}

; target:
@x = constant i8 2
@y = constant i8 2

declare void @see(ptr, ptr, ptr, ptr)

define void @run() {
  call void @see(ptr @y, ptr @y, ptr @x, ptr @y)
  ret void
}

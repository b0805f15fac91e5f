; expect: incorrect
; The range of @tries was taken after one round, as [0, 2), instead of at a fixed point.
; The third call of allowed() returns 0 in the source and 1 in the target.

@tries = internal global i32 0, align 4

define i32 @allowed() {
  %t = load i32, ptr @tries, align 4
  %u = add i32 %t, 1
  store i32 %u, ptr @tries, align 4
  %c = icmp ult i32 %t, 2
  %r = zext i1 %c to i32
  ret i32 %r
}

; target:
@tries = internal global i32 0, align 4

define i32 @allowed() {
  %t = load i32, ptr @tries, align 4
  %u = add i32 %t, 1
  store i32 %u, ptr @tries, align 4
  ret i32 1
}

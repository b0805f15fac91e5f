; expect: incorrect
; @twice became fastcc, but the module also calls it through a table with the C convention.
; indirect(4) returns 8 in the source and is undefined in the target.

@ops = internal constant [1 x ptr] [ptr @twice], align 8

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @direct(i32 %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}

define i32 @indirect(i32 %x) {
  %f = load ptr, ptr @ops, align 8
  %r = call i32 %f(i32 %x)
  ret i32 %r
}

; target:
@ops = internal constant [1 x ptr] [ptr @twice], align 8

define internal fastcc i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @direct(i32 %x) {
  %r = call fastcc i32 @twice(i32 %x)
  ret i32 %r
}

define i32 @indirect(i32 %x) {
  %f = load ptr, ptr @ops, align 8
  %r = call i32 %f(i32 %x)
  ret i32 %r
}

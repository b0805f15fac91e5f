; expect: incorrect
; The module always writes @result before reading it, but it is visible.
; Read before any call, @result is -1 in the source and 0 in the target.

@result = global i32 -1, align 4

define i32 @compute(i32 noundef %x) {
  %y = mul i32 %x, 3
  store i32 %y, ptr @result, align 4
  %r = load i32, ptr @result, align 4
  ret i32 %r
}

; target:
@result = global i32 0, align 4

define i32 @compute(i32 noundef %x) {
  %y = mul i32 %x, 3
  store i32 %y, ptr @result, align 4
  %r = load i32, ptr @result, align 4
  ret i32 %r
}

; expect: incorrect
; No function changes, but the first call returns 0 in the source and 1 in the target.
define i8 @next() {
  %v = load i8, ptr @count
  %w = add i8 %v, 1
  store i8 %w, ptr @count
  ret i8 %v
}
@count = internal global i8 0

; target:
define i8 @next() {
  %v = load i8, ptr @count
  %w = add i8 %v, 1
  store i8 %w, ptr @count
  ret i8 %v
}
@count = internal global i8 1

; expect: not incorrect
; @even only ever holds even numbers, so no outside program sees the difference.
@even = internal global i8 0
define i8 @step() {
  %v = load i8, ptr @even
  %w = add i8 %v, 2
  store i8 %w, ptr @even
  %r = and i8 %v, 1
  ret i8 %r
}

; target:
@even = internal global i8 0
define i8 @step() {
  %v = load i8, ptr @even
  %w = add i8 %v, 2
  store i8 %w, ptr @even
  ret i8 0
}

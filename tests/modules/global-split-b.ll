; expect: incorrect
; The parts start with each other's values.
@q = internal global [2 x i8] [i8 1, i8 2]
define i8 @swap(i8 %x) {
  %a = load i8, ptr @q
  %b = load i8, ptr getelementptr (i8, ptr @q, i64 1)
  store i8 %x, ptr @q
  store i8 %a, ptr getelementptr (i8, ptr @q, i64 1)
  ret i8 %b
}

; target:
@q.0 = internal global i8 2
@q.1 = internal global i8 1
define i8 @swap(i8 %x) {
  %a = load i8, ptr @q.0
  %b = load i8, ptr @q.1
  store i8 %x, ptr @q.0
  store i8 %a, ptr @q.1
  ret i8 %b
}

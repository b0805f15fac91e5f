; expect: not incorrect
; The first byte differs, but nothing reads it and no outside program can.

@table = internal global [2 x i8] c"\01\02"
@cursor = internal global ptr @table

define i8 @main() {
  %p = load ptr, ptr @cursor
  %next = getelementptr i8, ptr %p, i64 1
  store ptr %next, ptr @cursor
  %v = load i8, ptr %next
  ret i8 %v
}

; target:
@table = internal global [2 x i8] c"\03\02"
@cursor = internal global ptr @table

define i8 @main() {
  %p = load ptr, ptr @cursor
  %next = getelementptr i8, ptr %p, i64 1
  store ptr %next, ptr @cursor
  %v = load i8, ptr %next
  ret i8 %v
}

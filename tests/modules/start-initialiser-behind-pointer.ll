; expect: incorrect
; Only a run from the initialisers reaches the byte that differs.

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
@table = internal global [2 x i8] c"\01\03"
@cursor = internal global ptr @table

define i8 @main() {
  %p = load ptr, ptr @cursor
  %next = getelementptr i8, ptr %p, i64 1
  store ptr %next, ptr @cursor
  %v = load i8, ptr %next
  ret i8 %v
}

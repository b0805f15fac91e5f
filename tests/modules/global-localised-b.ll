; expect: incorrect
; @work may call @f again, which overwrites the variable.
declare void @work()
@t = internal global i8 0
define i8 @f(i8 %x) {
  store i8 %x, ptr @t
  call void @work()
  %v = load i8, ptr @t
  ret i8 %v
}

; target:
declare void @work()
define i8 @f(i8 %x) {
  %t = alloca i8
  store i8 %x, ptr %t
  call void @work()
  %v = load i8, ptr %t
  ret i8 %v
}

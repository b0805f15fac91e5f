; expect: proved
; The one user writes the variable first, and does not recurse.
declare void @work()
@t = internal global i8 0
define i8 @f(i8 %x) norecurse {
  store i8 %x, ptr @t
  call void @work()
  %v = load i8, ptr @t
  ret i8 %v
}

; target:
declare void @work()
define i8 @f(i8 %x) norecurse {
  %t = alloca i8
  store i8 %x, ptr %t
  call void @work()
  %v = load i8, ptr %t
  ret i8 %v
}

; expect: not proved
; wcslen counts other characters.
declare i64 @wcslen(ptr)
define i64 @f(ptr %p) {
  %n = call i64 @wcslen(ptr %p)
  ret i64 %n
}
!llvm.module.flags = !{!7}
!7 = !{i32 1, !"wchar_size", i32 4 }

; target:
declare i64 @wcslen(ptr)
define i64 @f(ptr %p) {
  %n = call i64 @wcslen(ptr %p)
  ret i64 %n
}
!llvm.module.flags = !{!7}
!7 = !{i32 1, !"wchar_size", i32 2 }

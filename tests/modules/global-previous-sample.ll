; expect: incorrect
; Only one function uses @prev, but it reads before it writes, so the value lives between calls.
; delta(5) then delta(7) return 5, 2 in the source and 5, 7 in the target.

@prev = internal global i32 0, align 4

define i32 @delta(i32 noundef %x) norecurse {
  %p = load i32, ptr @prev, align 4
  store i32 %x, ptr @prev, align 4
  %d = sub i32 %x, %p
  ret i32 %d
}

; target:
define i32 @delta(i32 noundef %x) norecurse {
  %prev = alloca i32, align 4
  store i32 0, ptr %prev, align 4
  %p = load i32, ptr %prev, align 4
  store i32 %x, ptr %prev, align 4
  %d = sub i32 %x, %p
  ret i32 %d
}

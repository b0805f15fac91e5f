; expect: not proved
; Another thread may store between the release and the acquire.
@G = global i32 0
@v = internal global i32 0
define i32 @f(i32 %x) norecurse {
  store i32 %x, ptr @v
  store atomic i32 1, ptr @G release, align 4
  %w = load atomic i32, ptr @G acquire, align 4
  %r = load i32, ptr @v
  ret i32 %r
}

; target:
@G = global i32 0
define i32 @f(i32 %x) norecurse {
  store atomic i32 1, ptr @G release, align 4
  %w = load atomic i32, ptr @G acquire, align 4
  ret i32 %x
}

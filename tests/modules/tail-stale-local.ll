; expect: proved
; Each call has a local of its own, which starts as undef. Keeping the last one takes a liberty.
define i8 @f(i1 %c) {
e:
  %a = alloca i8
  br i1 %c, label %r, label %x
r:
  store i8 poison, ptr %a
  %v = call i8 @f(i1 false)
  ret i8 %v
x:
  %w = load i8, ptr %a
  ret i8 %w
}

; target:
define i8 @f(i1 %c) {
e:
  %a = alloca i8
  br label %l
l:
  %d = phi i1 [%c, %e], [false, %r]
  br i1 %d, label %r, label %x
r:
  store i8 poison, ptr %a
  br label %l
x:
  %w = load i8, ptr %a
  ret i8 %w
}

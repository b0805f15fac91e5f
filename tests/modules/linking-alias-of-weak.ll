; expect: not proved
; The alias stays with this body, and @a may be replaced.
define weak i32 @a() {
  ret i32 1
}
@al = alias i32 (), ptr @a
define i32 @f() {
  %r = call i32 @al()
  ret i32 %r
}

; target:
define weak i32 @a() {
  ret i32 1
}
@al = alias i32 (), ptr @a
define i32 @f() {
  %r = call i32 @a()
  ret i32 %r
}

; expect: not proved
; Either callee may return 0 while the other returns 1, and not both.
define internal noundef range(i32 1, 2) i32 @a() memory(none) nounwind willreturn {
  ret i32 1
}
define internal noundef range(i32 1, 2) i32 @b() memory(none) nounwind willreturn {
  ret i32 1
}
define i32 @f() {
  %x = call i32 @a()
  %y = call i32 @b()
  %r = or i32 %x, %y
  ret i32 %r
}

; target:
define internal i32 @a() memory(none) nounwind willreturn {
  ret i32 0
}
define internal i32 @b() memory(none) nounwind willreturn {
  ret i32 0
}
define i32 @f() {
  %x = call i32 @a()
  %y = call i32 @b()
  %r = or i32 %x, %y
  ret i32 %r
}

; expect: not proved
; The range of the result holds only for arguments below 4, so it must not vouch for the argument.
define i8 @run(i8 noundef %x) {
  %r = call i8 @same(i8 %x)
  ret i8 %r
}
define internal i8 @same(i8 %x) nounwind willreturn memory(none) {
  ret i8 %x
}

; target:
define i8 @run(i8 noundef %x) {
  %r = call i8 @same(i8 %x)
  ret i8 %r
}
define internal range(i8 0, 4) i8 @same(i8 range(i8 0, 4) %x) nounwind willreturn memory(none) {
  ret i8 %x
}

; Values that draw on many uses of undef.

; expect: proved
define i8 @src_uses_dropped(i8 %x) {
  %d0 = sub i8 %x, %x
  %d1 = or i8 %d0, %d0
  %d2 = or i8 %d1, %d1
  %d3 = or i8 %d2, %d2
  %d4 = or i8 %d3, %d3
  %d5 = or i8 %d4, %d4
  ret i8 %d5
}
define i8 @tgt_uses_dropped(i8 %x) {
  ret i8 0
}

; expect: incorrect
define i8 @src_uses_added(i8 %x) {
  %r = and i8 %x, 0
  ret i8 %r
}
define i8 @tgt_uses_added(i8 %x) {
  %d0 = sub i8 %x, %x
  %d1 = or i8 %d0, %d0
  %d2 = or i8 %d1, %d1
  %d3 = or i8 %d2, %d2
  %d4 = or i8 %d3, %d3
  %d5 = or i8 %d4, %d4
  ret i8 %d5
}

; expect: proved
define i8 @src_uses_of_a_defined_value_added(i8 noundef %x) {
  ret i8 0
}
define i8 @tgt_uses_of_a_defined_value_added(i8 noundef %x) {
  %d0 = sub i8 %x, %x
  %d1 = or i8 %d0, %d0
  %d2 = or i8 %d1, %d1
  %d3 = or i8 %d2, %d2
  %d4 = or i8 %d3, %d3
  %d5 = or i8 %d4, %d4
  ret i8 %d5
}

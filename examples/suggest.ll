; Try `refines suggest examples/suggest.ll`.

; expect: proved
define i32 @src_double(i32 noundef %x) {
  %half = lshr exact i32 %x, 2
  %r = add nsw i32 %half, %half
  ret i32 %r
}
define i32 @tgt_double(i32 noundef %x) {
  %half = lshr i32 %x, 2
  %r = shl i32 %half, 1
  ret i32 %r
}

; expect: incorrect
define i32 @src_remainder(i32 %x, i32 %C) {
  %r = urem i32 %x, %C
  ret i32 %r
}
define i32 @tgt_remainder(i32 %x, i32 %C) {
  %mask = add i32 %C, -1
  %r = and i32 %x, %mask
  ret i32 %r
}

; expect: incorrect
define i1 @src_either(i1 %a, i1 %b) {
  %r = select i1 %a, i1 true, i1 %b
  ret i1 %r
}
define i1 @tgt_either(i1 %a, i1 %b) {
  %r = or i1 %a, %b
  ret i1 %r
}

; Two functions before InstCombine. after.ll is what it makes of them.
;   refines examples/before.ll examples/after.ll
;   refines examples/before.ll --passes=instcombine

define i1 @is_digit(i8 %c) {
  %not_below = icmp uge i8 %c, 48
  %not_above = icmp ule i8 %c, 57
  %both = and i1 %not_below, %not_above
  ret i1 %both
}

define i32 @round_down(i32 %n) {
  %eighths = udiv i32 %n, 8
  %rounded = mul i32 %eighths, 8
  ret i32 %rounded
}

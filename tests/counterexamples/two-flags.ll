define i8 @src(i8 %x) {
  %a = add i8 %x, 127
  %b = sub i8 %a, 127
  %r = lshr i8 %b, 1
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %a = add nsw i8 %x, 127
  %b = sub nsw i8 %a, 127
  %r = lshr i8 %b, 1
  ret i8 %r
}

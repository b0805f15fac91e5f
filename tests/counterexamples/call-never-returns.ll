; The source is spared its division only if the call does not come back.
declare void @check(i8) nounwind

define i8 @src(i8 noundef %d) {
  call void @check(i8 %d)
  %q = udiv i8 100, %d
  ret i8 %q
}

define i8 @tgt(i8 noundef %d) {
  %q = udiv i8 100, %d
  call void @check(i8 %d)
  ret i8 %q
}

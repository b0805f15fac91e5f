define i8 @src(ptr %p) {
  store i8 1, ptr %p, align 2
  %v = load i16, ptr %p
  ret i8 1
}

define i8 @tgt(ptr %p) {
  store i8 1, ptr %p, align 2
  %v = load i16, ptr %p
  %low = trunc i16 %v to i8
  ret i8 %low
}

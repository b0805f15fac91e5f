define i32 @src(i8 %x) {
  %s = sext i8 %x to i32
  ret i32 %s
}

define i32 @tgt(i8 %x) {
  %z = zext nneg i8 %x to i32
  ret i32 %z
}

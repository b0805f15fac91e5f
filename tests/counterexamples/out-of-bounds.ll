@table = global [3 x i16] zeroinitializer

define i16 @src() {
  %last = getelementptr i16, ptr @table, i64 2
  %narrow = load i16, ptr %last, align 1
  ret i16 %narrow
}

define i16 @tgt() {
  %last = getelementptr i16, ptr @table, i64 2
  %wide = load i32, ptr %last, align 1
  %narrow = load i16, ptr %last, align 1
  ret i16 %narrow
}

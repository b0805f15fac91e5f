define void @src(ptr %p) {
  store i16 undef, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  store i8 7, ptr %p
  %high = getelementptr i8, ptr %p, i64 1
  store i8 poison, ptr %high
  ret void
}

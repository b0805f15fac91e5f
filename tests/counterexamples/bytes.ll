define void @src(ptr %p) {
  %field = getelementptr i8, ptr %p, i64 4
  store i32 258, ptr %field
  ret void
}

define void @tgt(ptr %p) {
  %field = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %field
  ret void
}

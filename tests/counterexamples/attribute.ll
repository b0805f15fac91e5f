declare void @use(ptr)

define void @src(ptr noundef %p) {
  call void @use(ptr %p)
  ret void
}

define void @tgt(ptr noundef %p) {
  call void @use(ptr nonnull %p)
  ret void
}

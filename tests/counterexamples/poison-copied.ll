define void @src(ptr %p, ptr dereferenceable(1) %q) {
  store i8 undef, ptr %p
  ret void
}

define void @tgt(ptr %p, ptr dereferenceable(1) %q) {
  call void @llvm.memmove(ptr %p, ptr %q, i64 1, i1 false)
  ret void
}

define void @f(ptr %p) {
  call void @llvm.assume(i1 true) [ "align"(ptr %p) ] ; error: the assumption `"align"` takes a pointer, an alignment and perhaps an offset
  ret void
}

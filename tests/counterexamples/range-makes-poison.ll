define i1 @src(ptr noundef %p) {
  %v = load i1, ptr %p, !noundef !{}
  ret i1 %v
}

define i1 @tgt(ptr noundef %p) {
  %v = load i1, ptr %p, !range !{i1 0, i1 1}
  ret i1 %v
}

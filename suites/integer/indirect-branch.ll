; An address comes only from a blockaddress, so SimplifyCFG drops the destinations that none names.

; expect: unknown, not seen to be taken
define i8 @src_never_taken(i1 noundef %c, ptr noundef %p) {
  %to = select i1 %c, ptr %p, ptr blockaddress(@src_never_taken, %one)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}
define i8 @tgt_never_taken(i1 noundef %c, ptr noundef %p) {
  ret i8 1
}

; expect: incorrect
define i8 @src_taken(i1 noundef %c) {
  %to = select i1 %c, ptr blockaddress(@src_taken, %two), ptr blockaddress(@src_taken, %one)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}
define i8 @tgt_taken(i1 noundef %c) {
  ret i8 1
}

; expect: proved
define i8 @src_selected(i1 noundef %c) {
  %to = select i1 %c, ptr blockaddress(@src_selected, %two), ptr blockaddress(@src_selected, %one)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}
define i8 @tgt_selected(i1 noundef %c) {
  %r = select i1 %c, i8 2, i8 1
  ret i8 %r
}

; Calls that write nothing are matched by their operands, and the bits of poison may equal another call's operand.

declare void @use(i8) memory(none)

; expect: unknown
define void @src_two_calls(i8 noundef %x, i8 noundef %y) {
  %zero = lshr i8 %x, %x
  %mask = shl i8 -1, %y
  call void @use(i8 %zero)
  call void @use(i8 %mask)
  ret void
}
define void @tgt_two_calls(i8 noundef %x, i8 noundef %y) {
  %mask = shl nsw i8 -1, %y
  call void @use(i8 0)
  call void @use(i8 %mask)
  ret void
}

; expect: incorrect
define void @src_more_poison(i8 noundef %x, i8 noundef %y) {
  %sum = add i8 %y, 1
  call void @use(i8 %x)
  call void @use(i8 %sum)
  ret void
}
define void @tgt_more_poison(i8 noundef %x, i8 noundef %y) {
  %sum = add nsw i8 %y, 1
  call void @use(i8 %x)
  call void @use(i8 %sum)
  ret void
}

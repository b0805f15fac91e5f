; What a function knows of its own copies, and what its calls of one callee have in common.

declare void @take(ptr)
declare void @other()

; expect: proved
define i1 @src_copy_is_aligned(ptr byval(i64) align 8 %p) {
  %address = ptrtoint ptr %p to i64
  %r = trunc i64 %address to i1
  ret i1 %r
}
define i1 @tgt_copy_is_aligned(ptr byval(i64) align 8 %p) {
  ret i1 false
}

; expect: proved
define i32 @src_copy_can_be_read(ptr byval(i32) %p) {
  ret i32 0
}
define i32 @tgt_copy_can_be_read(ptr byval(i32) %p) {
  %unused = load i32, ptr %p
  ret i32 0
}

; expect: proved
define i8 @src_one_call_captures(i8 noundef %x) {
  %a = alloca i8
  %b = alloca i8
  call void @take(ptr captures(none) %a)
  call void @take(ptr %b)
  store i8 %x, ptr %b
  call void @other()
  %r = load i8, ptr %b
  ret i8 %r
}
define i8 @tgt_one_call_captures(i8 noundef %x) {
  %b = alloca i8
  %a = alloca i8
  call void @take(ptr captures(none) %a)
  call void @take(ptr %b)
  store i8 %x, ptr %b
  call void @other()
  %loaded = load i8, ptr %b
  %r = add i8 %loaded, 0
  ret i8 %r
}

; expect: proved
define void @src_tail_dropped() {
  %a = alloca i8
  call void @take(ptr %a)
  store i8 1, ptr %a
  tail call void @other()
  ret void
}
define void @tgt_tail_dropped() {
  %a = alloca i8
  call void @take(ptr %a)
  call void @other()
  ret void
}

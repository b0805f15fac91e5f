; A call that reads nothing writes what the same call has just written.

declare void @fill(ptr)
declare void @other(ptr)

; expect: unknown, without reading
define i32 @src_second_call_dropped(ptr %p) {
  call void @fill(ptr %p)
  call void @fill(ptr writeonly %p) nounwind willreturn memory(argmem: readwrite)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_second_call_dropped(ptr %p) {
  call void @fill(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}

; expect: incorrect
define i32 @src_after_another_callee(ptr %p) {
  call void @other(ptr %p)
  call void @fill(ptr writeonly %p) nounwind willreturn memory(argmem: readwrite)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_after_another_callee(ptr %p) {
  call void @other(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}

; expect: incorrect
define i32 @src_second_call_reads(ptr %p) {
  call void @fill(ptr %p)
  call void @fill(ptr %p) nounwind willreturn memory(argmem: readwrite)
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt_second_call_reads(ptr %p) {
  call void @fill(ptr %p)
  %r = load i32, ptr %p
  ret i32 %r
}

; Constant memory, `errno` and the target's own memory, under the `memory` attribute.

declare void @report() memory(write, errnomem: readwrite) nounwind
declare ptr @__errno_location() memory(none) nounwind willreturn
declare i32 @get() memory(target_mem0: read) nounwind willreturn
declare void @set() memory(target_mem0: write) nounwind willreturn

; expect: incorrect
define i32 @src_constant_memory_source(ptr %p) memory(none) {
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}
define i32 @tgt_constant_memory_source(ptr %p) memory(none) {
  %v = load i32, ptr %p, !tbaa !3
  ret i32 0
}

; expect: proved
define i32 @src_constant_memory_right(ptr %p) {
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}
define i32 @tgt_constant_memory_right(ptr %p) memory(none) {
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

; expect: incorrect
define void @src_errno_read_by_writer() {
  %e = call ptr @__errno_location()
  store i32 1, ptr %e
  call void @report()
  store i32 0, ptr %e
  ret void
}
define void @tgt_errno_read_by_writer() {
  %e = call ptr @__errno_location()
  store i32 2, ptr %e
  call void @report()
  store i32 0, ptr %e
  ret void
}

; expect: incorrect
define i32 @src_target_memory_merged() {
  %a = call i32 @get()
  call void @set()
  %b = call i32 @get()
  %r = sub i32 %a, %b
  ret i32 %r
}
define i32 @tgt_target_memory_merged() {
  %a = call i32 @get()
  call void @set()
  %b = call i32 @get()
  %r = sub i32 %a, %a
  ret i32 %r
}

!3 = !{!91, !91, i64 0, i64 1}
!91 = !{!"int", !90, i64 0}
!90 = !{!"root"}

; Ways in which an address gets out without the pointer being stored, returned or passed on.

declare void @g()
declare void @use(ptr)
declare i32 @rd(ptr captures(none)) memory(argmem: read) nounwind willreturn
declare i32 @memcmp(ptr, ptr, i64)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @__gxx_personality_v0(...)
@P = global ptr null
declare i32 @lo(ptr) memory(none) nounwind willreturn
declare i32 @hi(ptr) memory(none) nounwind willreturn
declare void @poke(i32, i32)

; expect: incorrect
define i1 @src_compared_by_cmpxchg(ptr %p) {
  %r = cmpxchg ptr @P, ptr %p, ptr null monotonic monotonic
  %s = extractvalue { ptr, i1 } %r, 1
  ret i1 %s
}
define i1 @tgt_compared_by_cmpxchg(ptr captures(none) %p) {
  %r = cmpxchg ptr @P, ptr %p, ptr null monotonic monotonic
  %s = extractvalue { ptr, i1 } %r, 1
  ret i1 %s
}

; expect: incorrect
define ptr @src_thrown_is_not_returned(ptr %p) personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret ptr %p
u:
  %l = landingpad { ptr, i32 } cleanup
  %m = insertvalue { ptr, i32 } %l, ptr %p, 0
  resume { ptr, i32 } %m
}
define ptr @tgt_thrown_is_not_returned(ptr captures(ret: address, provenance) %p) personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %n unwind label %u
n:
  ret ptr %p
u:
  %l = landingpad { ptr, i32 } cleanup
  %m = insertvalue { ptr, i32 } %l, ptr %p, 0
  resume { ptr, i32 } %m
}

; expect: incorrect
define i32 @src_captured_by_memcmp(ptr %p, ptr %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = call i32 @memcmp(ptr %a, ptr %q, i64 8)
  ret i32 %r
}
define i32 @tgt_captured_by_memcmp(ptr captures(none) %p, ptr %q) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = call i32 @memcmp(ptr %a, ptr %q, i64 8)
  ret i32 %r
}

; expect: incorrect
define i32 @src_captured_by_reader(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = call i32 @rd(ptr %a)
  ret i32 %r
}
define i32 @tgt_captured_by_reader(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %r = call i32 @rd(ptr %a)
  ret i32 %r
}

; expect: incorrect
define i32 @src_halves_of_address() {
  %a = alloca i32
  store i32 1, ptr %a
  %l = call i32 @lo(ptr %a)
  %h = call i32 @hi(ptr %a)
  call void @poke(i32 %l, i32 %h)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_halves_of_address() {
  %a = alloca i32
  store i32 1, ptr %a
  %l = call i32 @lo(ptr %a)
  %h = call i32 @hi(ptr %a)
  call void @poke(i32 %l, i32 %h)
  %v = load i32, ptr %a
  ret i32 1
}

; expect: incorrect
define i32 @src_written_pointer(ptr %s) {
  %a = alloca i32
  %b = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %b
  %n = call i64 @fwrite(ptr %b, i64 8, i64 1, ptr %s)
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_written_pointer(ptr %s) {
  %a = alloca i32
  %b = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %b
  %n = call i64 @fwrite(ptr %b, i64 8, i64 1, ptr %s)
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}

; expect: unknown
define void @src_launder_dropped(ptr %p) {
  %q = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call void @use(ptr %q)
  ret void
}
define void @tgt_launder_dropped(ptr %p) {
  call void @use(ptr %p)
  ret void
}

; Callees whose bodies are run.

@g = global i8 0

define internal i8 @bump(ptr byval(i8) %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}
define internal void @set(ptr %p) memory(argmem: write) nounwind willreturn {
  store i8 1, ptr %p
  ret void
}
define internal void @set_global() memory(argmem: write) {
  store i8 1, ptr @g
  ret void
}
define internal i8 @divide(i8 %x) speculatable memory(none) {
  %r = udiv i8 1, %x
  ret i8 %r
}
define internal void @keep(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
define internal i8 @at_null(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}

; The callee writes its own copy.
; expect: proved
define i8 @src_copy_inlined(ptr %p) {
  %v = call i8 @bump(ptr byval(i8) %p)
  ret i8 %v
}
define i8 @tgt_copy_inlined(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; Outlined code may have attributes that it keeps.
; expect: proved
define void @src_outlined(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_outlined(ptr %p) {
  call void @set(ptr %p)
  ret void
}

; A global is no argument memory.
; expect: incorrect
define void @src_outlined_global() {
  store i8 1, ptr @g
  ret void
}
define void @tgt_outlined_global() {
  call void @set_global()
  ret void
}

; Calling it speculatable does not make it so.
; expect: incorrect
define void @src_outlined_speculatable(i8 %x) {
  ret void
}
define void @tgt_outlined_speculatable(i8 %x) {
  %r = call i8 @divide(i8 %x)
  ret void
}

; What is not checked is not taken on trust.
; expect: incorrect
define void @src_outlined_captures(ptr %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
define void @tgt_outlined_captures(ptr %p, ptr %q) {
  call void @keep(ptr %p, ptr %q)
  ret void
}

; The callee may read address 0, and its caller may not.
; expect: incorrect
define i8 @src_null_lost(ptr %p) {
  %v = call i8 @at_null(ptr %p)
  ret i8 %v
}
define i8 @tgt_null_lost(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; So the inliner passes the attribute on.
; expect: proved
define i8 @src_null_inherited(ptr %p) {
  %v = call i8 @at_null(ptr %p)
  ret i8 %v
}
define i8 @tgt_null_inherited(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}

; Callees whose bodies are known.

define i8 @twice(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define linkonce i8 @replaceable(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define void @set_copy(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}

define void @set(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @set_both(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define void @set_readonly(ptr readonly %p) {
  store i8 1, ptr %p
  ret void
}

; A call does what the body does.
; expect: proved
define i8 @src_inlined(i8 %x) {
  %r = call i8 @twice(i8 %x)
  ret i8 %r
}
define i8 @tgt_inlined(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}

; It does nothing else.
; expect: incorrect
define i8 @src_inlined_wrongly(i8 %x) {
  %r = call i8 @twice(i8 %x)
  ret i8 %r
}
define i8 @tgt_inlined_wrongly(i8 %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}

; The linker may choose another body.
; expect: incorrect
define i8 @src_replaceable(i8 %x) {
  %r = call i8 @replaceable(i8 %x)
  ret i8 %r
}
define i8 @tgt_replaceable(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}

; The body's stores happen.
; expect: proved
define void @src_store_inlined(ptr %p) {
  call void @set(ptr %p)
  ret void
}
define void @tgt_store_inlined(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; With byval they go to a copy.
; expect: incorrect
define void @src_copy_forgotten(ptr %p) {
  call void @set_copy(ptr byval(i8) %p)
  ret void
}
define void @tgt_copy_forgotten(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; The callee's own attributes hold.
; expect: incorrect
define void @src_outlined_readonly(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_outlined_readonly(ptr %p) {
  call void @set_readonly(ptr %p)
  ret void
}

; So does its noalias.
; expect: incorrect
define void @src_outlined_noalias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}
define void @tgt_outlined_noalias(ptr %p, ptr %q) {
  call void @set_both(ptr %p, ptr %q)
  ret void
}

; Inlining may forget it.
; expect: proved
define void @src_inlined_noalias(ptr %p, ptr %q) {
  call void @set_both(ptr %p, ptr %q)
  ret void
}
define void @tgt_inlined_noalias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

; Unknown calls keep their order, operands and the memory that they see.

@g = global i32 0
declare void @unknown()
declare void @escape(ptr)
declare void @use(i8)
declare void @returns() nounwind willreturn
declare void @borrow(ptr captures(none))
declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn
declare void @variadic(i8, ...)
declare void @by_value(ptr byval(i8))
declare ptr @pass(ptr)

; An argument may be refined.
; expect: proved
define void @src_argument_refined() {
  call void @use(i8 undef)
  ret void
}
define void @tgt_argument_refined() {
  call void @use(i8 1)
  ret void
}

; It may not be loosened.
; expect: incorrect
define void @src_argument_loosened() {
  call void @use(i8 1)
  ret void
}
define void @tgt_argument_loosened() {
  call void @use(i8 undef)
  ret void
}

; Calls keep their order.
; expect: incorrect
define void @src_swapped() {
  call void @use(i8 1)
  call void @use(i8 2)
  ret void
}
define void @tgt_swapped() {
  call void @use(i8 2)
  call void @use(i8 1)
  ret void
}

; A call that returns may still have an effect.
; expect: incorrect
define void @src_dropped() {
  call void @returns()
  ret void
}
define void @tgt_dropped() {
  ret void
}

; It may not be repeated.
; expect: incorrect
define void @src_repeated() {
  call void @returns()
  ret void
}
define void @tgt_repeated() {
  call void @returns()
  call void @returns()
  ret void
}

; Calls on two arms may merge.
; expect: proved
define void @src_arms_merged(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @use(i8 1)
  ret void
b:
  call void @use(i8 2)
  ret void
}
define void @tgt_arms_merged(i1 %c) {
  %x = select i1 %c, i8 1, i8 2
  call void @use(i8 %x)
  ret void
}

; Each keeps its argument.
; expect: incorrect
define void @src_arms_confused(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @use(i8 1)
  ret void
b:
  call void @use(i8 2)
  ret void
}
define void @tgt_arms_confused(i1 %c) {
  %x = select i1 %c, i8 2, i8 1
  call void @use(i8 %x)
  ret void
}

; A pointer that equals a function calls it.
; expect: proved
define void @src_promoted(ptr %f) {
  call void %f()
  ret void
}
define void @tgt_promoted(ptr %f) {
  %c = icmp eq ptr %f, @unknown
  br i1 %c, label %a, label %b
a:
  call void @unknown()
  ret void
b:
  call void %f()
  ret void
}

; It calls no other.
; expect: incorrect
define void @src_promoted_wrongly(ptr %f) {
  call void %f()
  ret void
}
define void @tgt_promoted_wrongly(ptr %f) {
  %c = icmp eq ptr %f, @unknown
  br i1 %c, label %a, label %b
a:
  call void @returns()
  ret void
b:
  call void %f()
  ret void
}

; Variadic arguments are refined like others.
; expect: proved
define void @src_variadic(i8 %x) {
  %y = add nsw i8 %x, 1
  call void (i8, ...) @variadic(i8 0, i8 %y)
  ret void
}
define void @tgt_variadic(i8 %x) {
  %y = add  i8 %x, 1
  call void (i8, ...) @variadic(i8 0, i8 %y)
  ret void
}

; None may be left out.
; expect: incorrect
define void @src_variadic_dropped(i8 %x) {
  %y = add nsw i8 %x, 1
  call void (i8, ...) @variadic(i8 0, i8 %y)
  ret void
}
define void @tgt_variadic_dropped(i8 %x) {
  %y = add  i8 %x, 1
  call void (i8, ...) @variadic(i8 0)
  ret void
}

; Inline assembly is an unknown call.
; expect: proved
define void @src_assembly(i8 %x) {
  %y = add nsw i8 %x, 1
  call void asm sideeffect "nop", "r"(i8 %y)
  ret void
}
define void @tgt_assembly(i8 %x) {
  %y = add  i8 %x, 1
  call void asm sideeffect "nop", "r"(i8 %y)
  ret void
}

; Its text matters.
; expect: incorrect
define void @src_assembly_changed(i8 %x) {
  %y = add nsw i8 %x, 1
  call void asm sideeffect "nop", "r"(i8 %y)
  ret void
}
define void @tgt_assembly_changed(i8 %x) {
  %y = add  i8 %x, 1
  call void asm sideeffect "hlt", "r"(i8 %y)
  ret void
}

; So do its constraints.
; expect: incorrect
define void @src_constraint_changed(i8 %x) {
  %y = add nsw i8 %x, 1
  call void asm sideeffect "nop", "r"(i8 %y)
  ret void
}
define void @tgt_constraint_changed(i8 %x) {
  %y = add  i8 %x, 1
  call void asm sideeffect "nop", "i"(i8 %y)
  ret void
}

; A call in the wrong convention is UB.
; expect: incorrect
define void @src_convention_changed() {
  call void @unknown()
  ret void
}
define void @tgt_convention_changed() {
  call fastcc void @unknown()
  ret void
}

; The extension of an argument is part of the call. The pair is wrong, and lies beyond what the checker
; can refute.
; expect: incorrect
define void @src_extension_changed(ptr %f, i8 %x) {
  call void %f(i8 signext %x)
  ret void
}
define void @tgt_extension_changed(ptr %f, i8 %x) {
  call void %f(i8 zeroext %x)
  ret void
}

; UB may move above a call that returns.
; expect: proved
define i8 @src_trap_hoisted(i8 %x) {
  call void @returns()
  %q = udiv i8 1, %x
  ret i8 %q
}
define i8 @tgt_trap_hoisted(i8 %x) {
  %q = udiv i8 1, %x
  call void @returns()
  ret i8 %q
}

; Not above one that may exit.
; expect: incorrect
define i8 @src_trap_above_exit(i8 %x) {
  call void @unknown()
  %q = udiv i8 1, %x
  ret i8 %q
}
define i8 @tgt_trap_above_exit(i8 %x) {
  %q = udiv i8 1, %x
  call void @unknown()
  ret i8 %q
}

; Nothing follows a noreturn call.
; expect: proved
define void @src_after_noreturn() {
  call void @unknown() noreturn
  call void @use(i8 1)
  ret void
}
define void @tgt_after_noreturn() {
  call void @unknown() noreturn
  unreachable
}

; Another may return.
; expect: incorrect
define void @src_after_plain_call() {
  call void @unknown()
  call void @use(i8 1)
  ret void
}
define void @tgt_after_plain_call() {
  call void @unknown()
  unreachable
}

; A byval callee writes only its copy.
; expect: proved
define i8 @src_byval_copy() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @by_value(ptr byval(i8) %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_byval_copy() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @by_value(ptr byval(i8) %a)
  %v = load i8, ptr %a
  ret i8 1
}

; It reads the original.
; expect: incorrect
define i8 @src_byval_read() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @by_value(ptr byval(i8) %a)
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_byval_read() {
  %a = alloca i8
  call void @by_value(ptr byval(i8) %a)
  %v = load i8, ptr %a
  ret i8 1
}

; A store to the function's own copy is dead.
; expect: proved
define void @src_own_byval(ptr byval(i8) %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_own_byval(ptr byval(i8) %p) {
  ret void
}

; One to its sret is not.
; expect: incorrect
define void @src_own_sret(ptr sret(i8) %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_own_sret(ptr sret(i8) %p) {
  ret void
}

; A returned argument is the result.
; expect: proved
define ptr @src_returned(ptr %p) {
  %r = call ptr @pass(ptr returned %p)
  ret ptr %r
}
define ptr @tgt_returned(ptr %p) {
  %r = call ptr @pass(ptr returned %p)
  ret ptr %p
}

; Another need not be.
; expect: incorrect
define ptr @src_not_returned(ptr %p) {
  %r = call ptr @pass(ptr  %p)
  ret ptr %r
}
define ptr @tgt_not_returned(ptr %p) {
  %r = call ptr @pass(ptr  %p)
  ret ptr %p
}

; A call that sees no local may be a tail call.
; expect: proved
define void @src_tail_marked(ptr %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_tail_marked(ptr %p) {
  tail call void @escape(ptr %p)
  ret void
}

; One that is given a local may not.
; expect: incorrect
define void @src_tail_with_local() {
  %p = alloca i8
  call void @escape(ptr %p)
  ret void
}
define void @tgt_tail_with_local() {
  %p = alloca i8
  tail call void @escape(ptr %p)
  ret void
}

; Nor may one that can find it.
; expect: incorrect
define void @src_tail_after_escape() {
  %a = alloca i8
  call void @escape(ptr %a)
  call void @unknown()
  ret void
}
define void @tgt_tail_after_escape() {
  %a = alloca i8
  call void @escape(ptr %a)
  tail call void @unknown()
  ret void
}

; The function's own copy is on its stack too.
; expect: incorrect
define void @src_tail_with_byval(ptr byval(i8) %p) {
  call void @escape(ptr %p)
  ret void
}
define void @tgt_tail_with_byval(ptr byval(i8) %p) {
  tail call void @escape(ptr %p)
  ret void
}

; A call that only fills a dead local may go.
; expect: proved
define void @src_dead_fill() {
  %a = alloca i8
  call void @fill(ptr %a)
  ret void
}
define void @tgt_dead_fill() {
  ret void
}

; One that fills the caller's memory may not.
; expect: incorrect
define void @src_live_fill(ptr %a) {
  call void @fill(ptr %a)
  ret void
}
define void @tgt_live_fill(ptr %a) {
  ret void
}

; A store to bytes that the callee initialises is dead.
; expect: proved
define void @src_initialized() {
  %a = alloca i16
  store i16 1, ptr %a
  call void @borrow(ptr initializes((0, 2)) %a)
  ret void
}
define void @tgt_initialized() {
  %a = alloca i16
  call void @borrow(ptr initializes((0, 2)) %a)
  ret void
}

; The other byte may be read.
; expect: incorrect
define void @src_partly_initialized() {
  %a = alloca i16
  store i16 1, ptr %a
  call void @borrow(ptr initializes((0, 1)) %a)
  ret void
}
define void @tgt_partly_initialized() {
  %a = alloca i16
  call void @borrow(ptr initializes((0, 1)) %a)
  ret void
}

; The caller sees a store if a callee that writes only a local unwinds.
; expect: incorrect
define void @src_store_seen_on_unwind() {
  %a = alloca i8
  store i8 1, ptr @g
  call void @borrow(ptr %a) memory(argmem: write)
  store i8 2, ptr @g
  ret void
}
define void @tgt_store_seen_on_unwind() {
  %a = alloca i8
  call void @borrow(ptr %a) memory(argmem: write)
  store i8 2, ptr @g
  ret void
}

; Not if it cannot unwind.
; expect: proved
define void @src_store_unseen() {
  %a = alloca i8
  store i8 1, ptr @g
  call void @borrow(ptr %a) memory(argmem: write) nounwind willreturn
  store i8 2, ptr @g
  ret void
}
define void @tgt_store_unseen() {
  %a = alloca i8
  call void @borrow(ptr %a) memory(argmem: write) nounwind willreturn
  store i8 2, ptr @g
  ret void
}

; An object must be alive where it is used, and until a precise release.

@constant = external constant ptr
@selector = external global ptr

declare void @unknown()
declare void @use(ptr)
declare ptr @make()
declare void @peek() memory(read)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
declare void @llvm.objc.clang.arc.use(...)

; expect: proved
define void @src_retain_sinks(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  store i8 0, ptr %x
  call void @unknown()
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_retain_sinks(ptr %x) {
  store i8 0, ptr %x
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x)
  ret void
}

; expect: incorrect, after its last release
define void @src_retain_sinks_too_far(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_retain_sinks_too_far(ptr %x) {
  call void @unknown()
  call ptr @llvm.objc.retain(ptr %x)
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; expect: proved
define void @src_release_rises(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @use(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_release_rises(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  call void @unknown()
  ret void
}

; expect: incorrect, precise release
define void @src_precise_release_rises(ptr %x) {
  call void @unknown()
  call void @llvm.objc.release(ptr %x)
  ret void
}
define void @tgt_precise_release_rises(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  call void @unknown()
  ret void
}

; expect: incorrect, after its last release
define i8 @src_release_rises_too_far(ptr %x) {
  %v = load i8, ptr %x
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret i8 %v
}
define i8 @tgt_release_rises_too_far(ptr %x) {
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  %v = load i8, ptr %x
  ret i8 %v
}

; expect: incorrect, alive past a call
define void @src_release_sinks(ptr %x) {
  call void @llvm.objc.release(ptr %x)
  call void @unknown()
  ret void
}
define void @tgt_release_sinks(ptr %x) {
  call void @unknown()
  call void @llvm.objc.release(ptr %x)
  ret void
}

; A call that only reads releases nothing.
; expect: proved
define i8 @src_reading_call(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @peek()
  %v = load i8, ptr %x
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret i8 %v
}
define i8 @tgt_reading_call(ptr %x) {
  call void @peek()
  %v = load i8, ptr %x
  ret i8 %v
}

; expect: incorrect, after its last release
define i8 @src_derived(ptr %x, ptr %y, i1 %c) {
  %z = select i1 %c, ptr %x, ptr %y
  %p = getelementptr i8, ptr %z, i64 8
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  %v = load i8, ptr %p
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret i8 %v
}
define i8 @tgt_derived(ptr %x, ptr %y, i1 %c) {
  %z = select i1 %c, ptr %x, ptr %y
  %p = getelementptr i8, ptr %z, i64 8
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}

; %y may equal %x, but does not derive from it.
; expect: proved, do not derive
define i8 @src_coincidence(ptr %x, ptr %y) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  %v = load i8, ptr %y
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret i8 %v
}
define i8 @tgt_coincidence(ptr %x, ptr %y) {
  call void @unknown()
  %v = load i8, ptr %y
  ret i8 %v
}

; expect: incorrect, after its last release
define void @src_loaded(ptr %p) {
  %x = load ptr, ptr %p
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_loaded(ptr %p) {
  %x = load ptr, ptr %p
  call void @unknown()
  call void @use(ptr %x)
  ret void
}

; expect: proved
define void @src_loaded_from_constant() {
  %x = load ptr, ptr @constant
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_loaded_from_constant() {
  %x = load ptr, ptr @constant
  call void @unknown()
  call void @use(ptr %x)
  ret void
}

; The hoisted pointer is the source's under a new name, and no relative of %x.
; expect: proved
define void @src_invariant_hoisted(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  %y = load ptr, ptr @selector, !invariant.load !0
  call void @use(ptr noundef %y)
  ret void
}
define void @tgt_invariant_hoisted(ptr %x) {
  %y = load ptr, ptr @selector
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  call void @use(ptr noundef %y)
  ret void
}

; %y may hold the only other reference to %x.
; expect: incorrect, after its last release
define void @src_owner(ptr %x, ptr %y) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @llvm.objc.release(ptr %y)
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_owner(ptr %x, ptr %y) {
  call void @llvm.objc.release(ptr %y)
  call ptr @llvm.objc.retain(ptr %x)
  call void @use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; The callee may release the reference that it is given.
; expect: incorrect, after its last release
define i8 @src_given_away(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @use(ptr %x)
  %v = load i8, ptr %x
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret i8 %v
}
define i8 @tgt_given_away(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @use(ptr %x)
  %v = load i8, ptr %x
  ret i8 %v
}

; A new object may take the address of a dead one.
; expect: incorrect, compares
define i1 @src_compared(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  %y = call ptr @make()
  %same = icmp eq ptr %x, %y
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret i1 %same
}
define i1 @tgt_compared(ptr %x) {
  %y = call ptr @make()
  %same = icmp eq ptr %x, %y
  ret i1 %same
}

; expect: proved
define i1 @src_comparison_sinks(ptr %x, ptr %y) {
  %same = icmp eq ptr %x, %y
  call void @llvm.objc.release(ptr %x)
  ret i1 %same
}
define i1 @tgt_comparison_sinks(ptr %x, ptr %y) {
  call void @llvm.objc.release(ptr %x)
  %same = icmp eq ptr %x, %y
  ret i1 %same
}

; expect: proved
define void @src_marker_dropped(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void (...) @llvm.objc.clang.arc.use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_marker_dropped(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}

; expect: incorrect, clang.arc.use
define void @src_marker_dropped_with_pair(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void (...) @llvm.objc.clang.arc.use(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_marker_dropped_with_pair(ptr %x) {
  call void @unknown()
  ret void
}

; expect: unknown, precise release
define void @src_nested_precise(ptr %x) {
  call ptr @llvm.objc.retain(ptr %x)
  call ptr @llvm.objc.retain(ptr %x)
  call void @unknown()
  call void @llvm.objc.release(ptr %x)
  call void @llvm.objc.release(ptr %x), !clang.imprecise_release !0
  ret void
}
define void @tgt_nested_precise(ptr %x) {
  call void @unknown()
  ret void
}

!0 = !{}

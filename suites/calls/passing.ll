; How arguments are passed, what a callee may free, and promises that a target may not add.

declare void @take(i8)
declare void @use(ptr)
declare void @write(ptr) nofree nosync
declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn
declare i8 @glance(ptr) memory(argmem: read) nounwind willreturn speculatable
declare i32 @personality(...)
@one = external constant i8
@other = external constant i8

; expect: proved
define void @src_extension_kept(i8 %x) {
  %y = add i8 %x, 0
  call void @take(i8 signext %y)
  ret void
}
define void @tgt_extension_kept(i8 %x) {
  call void @take(i8 signext %x)
  ret void
}

; expect: incorrect
define void @src_extension_changed(i8 %x) {
  call void @take(i8 signext %x)
  ret void
}
define void @tgt_extension_changed(i8 %x) {
  call void @take(i8 zeroext %x)
  ret void
}

; expect: incorrect
define void @src_other_clause() personality ptr @personality {
  invoke void @take(i8 0) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @one
  ret void
}
define void @tgt_other_clause() personality ptr @personality {
  invoke void @take(i8 0) to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr @other
  ret void
}

; expect: incorrect
define void @src_register_added(i8 %x) {
  ret void
}
define void @tgt_register_added(i8 inreg %x) {
  ret void
}

; expect: unsupported, naked
define void @src_naked() naked {
  unreachable
}
define void @tgt_naked() naked {
  unreachable
}

; expect: proved
define void @src_callee_frees_nothing(ptr %p) {
  %a = load i8, ptr %p
  call void @write(ptr %p)
  ret void
}
define void @tgt_callee_frees_nothing(ptr %p) {
  %a = load i8, ptr %p
  call void @write(ptr %p)
  %b = load i8, ptr %p
  ret void
}

; expect: incorrect
define void @src_callee_frees(ptr %p) {
  %a = load i8, ptr %p
  call void @use(ptr %p)
  ret void
}
define void @tgt_callee_frees(ptr %p) {
  %a = load i8, ptr %p
  call void @use(ptr %p)
  %b = load i8, ptr %p
  ret void
}

; expect: proved
define void @src_argument_not_freed(ptr %p) {
  %a = load i8, ptr %p
  call void @use(ptr nofree %p) memory(argmem: readwrite)
  ret void
}
define void @tgt_argument_not_freed(ptr %p) {
  %a = load i8, ptr %p
  call void @use(ptr nofree %p) memory(argmem: readwrite)
  %b = load i8, ptr %p
  ret void
}

; expect: incorrect
define void @src_argument_freed(ptr %p) {
  %a = load i8, ptr %p
  call void @use(ptr %p) memory(argmem: readwrite)
  ret void
}
define void @tgt_argument_freed(ptr %p) {
  %a = load i8, ptr %p
  call void @use(ptr %p) memory(argmem: readwrite)
  %b = load i8, ptr %p
  ret void
}

; expect: proved
define i8 @src_reads_merged(ptr %p) {
  %a = call i8 @peek(ptr %p)
  %b = call i8 @peek(ptr %p)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_reads_merged(ptr %p) {
  %a = call i8 @peek(ptr %p)
  ret i8 0
}

; expect: incorrect, returns 0
define i8 @src_reads_merged_across_a_store(ptr %p, i8 %v) {
  %a = call i8 @peek(ptr %p)
  store i8 %v, ptr %p
  %b = call i8 @peek(ptr %p)
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_reads_merged_across_a_store(ptr %p, i8 %v) {
  %a = call i8 @peek(ptr %p)
  store i8 %v, ptr %p
  ret i8 0
}

; expect: proved
define i8 @src_second_read_kept(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 1, ptr %q
  %b = call i8 @glance(ptr %p)
  ret i8 %b
}
define i8 @tgt_second_read_kept(ptr %p, ptr %q) {
  %a = call i8 @glance(ptr %p)
  store i8 1, ptr %q
  store i8 1, ptr %p
  %b = call i8 @glance(ptr %p)
  ret i8 %b
}

; No square has bit 1 set.
; expect: proved
define i8 @src_earlier_read_added(ptr %p, i8 noundef %v) {
  %w = mul i8 %v, %v
  %x = and i8 %w, 2
  store i8 %x, ptr %p
  %b = call i8 @glance(ptr %p)
  ret i8 %b
}
define i8 @tgt_earlier_read_added(ptr %p, i8 noundef %v) {
  %a = call i8 @glance(ptr %p)
  store i8 0, ptr %p
  %b = call i8 @glance(ptr %p)
  ret i8 %b
}

; expect: proved
define i8 @src_earlier_read_dropped(ptr %p, ptr %q) {
  %a = call i8 @glance(ptr %p)
  store i8 1, ptr %p
  store i8 1, ptr %q
  %b = call i8 @glance(ptr %p)
  ret i8 %b
}
define i8 @tgt_earlier_read_dropped(ptr %p, ptr %q) {
  store i8 1, ptr %q
  store i8 1, ptr %p
  %b = call i8 @glance(ptr %p)
  ret i8 %b
}

; expect: proved
define void @src_invariant_dropped(ptr %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @llvm.invariant.end.p0(ptr %i, i64 1, ptr %p)
  ret void
}
define void @tgt_invariant_dropped(ptr %p) {
  ret void
}

; expect: incorrect, invariant for longer
define void @src_invariant_not_ended(ptr %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @llvm.invariant.end.p0(ptr %i, i64 1, ptr %p)
  ret void
}
define void @tgt_invariant_not_ended(ptr %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  ret void
}

; expect: proved
define i8 @src_invariant_end_kept(ptr %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @llvm.invariant.end.p0(ptr %i, i64 1, ptr %p)
  %r = add i8 1, 1
  ret i8 %r
}
define i8 @tgt_invariant_end_kept(ptr %p) {
  %i = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  call void @llvm.invariant.end.p0(ptr %i, i64 1, ptr %p)
  ret i8 2
}

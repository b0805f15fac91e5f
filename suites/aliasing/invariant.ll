; !invariant.load and llvm.invariant.start restrict every write, the callers' too.

@table = external constant i8
declare void @unknown()

; The bytes never change, even those that are undef.
; expect: proved
define i16 @src_later_load(ptr %p) {
  %a = load i16, ptr %p
  call void @unknown() nounwind
  %v = load i16, ptr %p, !invariant.load !{}
  ret i16 %v
}
define i16 @tgt_later_load(ptr %p) {
  %a = load i16, ptr %p
  call void @unknown() nounwind
  ret i16 %a
}

; The claim moves from one load to another.
; expect: incorrect
define i8 @src_moved(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %p, !invariant.load !{}
  %b = load i8, ptr %q
  %r = add i8 %a, %b
  ret i8 %r
}
define i8 @tgt_moved(ptr noundef %p, ptr noundef %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q, !invariant.load !{}
  %r = add i8 %a, %b
  ret i8 %r
}

; On one path the source makes no claim.
; expect: incorrect
define i8 @src_merged(ptr noundef %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  %x = load i8, ptr %p, !invariant.load !{}
  ret i8 %x
b:
  %y = load i8, ptr %p
  ret i8 %y
}
define i8 @tgt_merged(ptr noundef %p, i1 noundef %c) {
  %x = load i8, ptr %p, !invariant.load !{}
  ret i8 %x
}

; A constant never changes.
; expect: proved
define i8 @src_constant() {
  %a = load i8, ptr @table
  ret i8 %a
}
define i8 @tgt_constant() {
  %a = load i8, ptr @table, !invariant.load !{}
  ret i8 %a
}

; The range begins before its initialisation.
; expect: incorrect
define void @src_start_above_store(ptr noundef %p) {
  store i8 1, ptr %p
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  ret void
}
define void @tgt_start_above_store(ptr noundef %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  store i8 1, ptr %p
  ret void
}

; Or before a call that may write it.
; expect: incorrect
define void @src_start_above_call(ptr noundef %p) {
  call void @unknown() nounwind
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  ret void
}
define void @tgt_start_above_call(ptr noundef %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @unknown() nounwind
  ret void
}

; It may begin later.
; expect: proved
define void @src_start_below_call(ptr noundef %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @unknown() nounwind
  ret void
}
define void @tgt_start_below_call(ptr noundef %p) {
  call void @unknown() nounwind
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  ret void
}

; It may not end later.
; expect: incorrect
define void @src_end_below_call(ptr noundef %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @llvm.invariant.end(ptr %t, i64 1, ptr %p)
  call void @unknown() nounwind
  ret void
}
define void @tgt_end_below_call(ptr noundef %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @unknown() nounwind
  call void @llvm.invariant.end(ptr %t, i64 1, ptr %p)
  ret void
}

; Nor cover more.
; expect: incorrect
define void @src_start_widened(ptr noundef %p) {
  %t = call ptr @llvm.invariant.start(i64 1, ptr %p)
  ret void
}
define void @tgt_start_widened(ptr noundef %p) {
  %t = call ptr @llvm.invariant.start(i64 2, ptr %p)
  ret void
}

; Both sides make the same claim twice.
; expect: proved
define i16 @src_kept(ptr %p) {
  %a = load i16, ptr %p, !invariant.load !{}
  call void @unknown()
  %b = load i16, ptr %p, !invariant.load !{}
  %r = add i16 %a, %b
  ret i16 %r
}
define i16 @tgt_kept(ptr %p) {
  %a = load i16, ptr %p, !invariant.load !{}
  call void @unknown()
  %b = load i16, ptr %p, !invariant.load !{}
  %r = add i16 %b, %a
  ret i16 %r
}

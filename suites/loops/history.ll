; What earlier iterations leave behind for later ones.

@g = global i32 0
declare void @escape(ptr)
declare void @borrow(ptr captures(none))
declare i8 @pure(i8) memory(none) nounwind willreturn
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr) allockind("free") "alloc-family"="malloc"
declare i1 @again() memory(inaccessiblemem: readwrite) nounwind willreturn
declare i8 @hidden() memory(inaccessiblemem: read) nounwind willreturn
declare i8 @may_spin(i8) memory(none) nounwind
declare void @show(i8) memory(inaccessiblemem: readwrite) nounwind willreturn

; A call may read what an earlier iteration's call wrote.
; expect: incorrect
define void @src_hidden_state() {
entry:
  br label %loop
loop:
  %v = call i8 @hidden()
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_hidden_state() {
entry:
  %v = call i8 @hidden()
  br label %loop
loop:
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Those calls leave the program's memory alone.
; expect: proved
define void @src_program_state() {
entry:
  br label %loop
loop:
  %v = load i8, ptr @g
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_program_state() {
entry:
  %v = load i8, ptr @g
  br label %loop
loop:
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A freeze gives one value to all iterations.
; expect: incorrect
define void @src_freeze_of_argument_sunk(i8 %x) {
entry:
  %v = freeze i8 %x
  br label %loop
loop:
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_freeze_of_argument_sunk(i8 %x) {
entry:
  br label %loop
loop:
  %v = freeze i8 %x
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; So does the choice of a NaN's payload.
; expect: incorrect
define void @src_nan_sunk(float noundef %x) {
entry:
  %f = fadd float %x, 1.0
  %w = bitcast float %f to i32
  %u = lshr i32 %w, 24
  %v = trunc i32 %u to i8
  br label %loop
loop:
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_nan_sunk(float noundef %x) {
entry:
  br label %loop
loop:
  %f = fadd float %x, 1.0
  %w = bitcast float %f to i32
  %u = lshr i32 %w, 24
  %v = trunc i32 %u to i8
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A value that stays frozen may not become a set.
; expect: incorrect
define void @src_frozen_then_undef() {
entry:
  %v = freeze i8 undef
  br label %loop
loop:
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_frozen_then_undef() {
entry:
  %v = add i8 undef, 0
  br label %loop
loop:
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A scope ends with its iteration.
; expect: incorrect
define void @src_late_scope(ptr %p, ptr %q) {
entry:
  %first = load i8, ptr %p
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %w = call i1 @again()
  br i1 %w, label %write, label %read
write:
  store i8 1, ptr %q, !noalias !2
  br label %latch
read:
  %v = load i8, ptr %p, !alias.scope !2
  call void @show(i8 %v)
  br label %latch
latch:
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_late_scope(ptr %p, ptr %q) {
entry:
  %first = load i8, ptr %p
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %w = call i1 @again()
  br i1 %w, label %write, label %read
write:
  store i8 1, ptr %q, !noalias !2
  br label %latch
read:
  %v = load i8, ptr %p, !alias.scope !2
  call void @show(i8 %first)
  br label %latch
latch:
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Its declaration may not leave the loop.
; expect: incorrect
define void @src_late_scope_hoisted(ptr %p, ptr %q) {
entry:
  %first = load i8, ptr %p
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %w = call i1 @again()
  br i1 %w, label %write, label %read
write:
  store i8 1, ptr %q, !noalias !2
  br label %latch
read:
  %v = load i8, ptr %p, !alias.scope !2
  call void @show(i8 %v)
  br label %latch
latch:
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_late_scope_hoisted(ptr %p, ptr %q) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %first = load i8, ptr %p
  br label %loop
loop:
  %w = call i1 @again()
  br i1 %w, label %write, label %read
write:
  store i8 1, ptr %q, !noalias !2
  br label %latch
read:
  %v = load i8, ptr %p, !alias.scope !2
  call void @show(i8 %v)
  br label %latch
latch:
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; An inner loop's metadata does not cover the outer.
; expect: incorrect
define void @src_outer_spins(i1 noundef %c, i1 noundef %d) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch, !llvm.loop !3
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define void @tgt_outer_spins(i1 noundef %c, i1 noundef %d) {
  ret void
}

; The function's attribute covers both.
; expect: proved
define void @src_both_progress(i1 noundef %c, i1 noundef %d) mustprogress {
entry:
  br label %outer
outer:
  br label %inner
inner:
  br i1 %c, label %inner, label %latch, !llvm.loop !3
latch:
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define void @tgt_both_progress(i1 noundef %c, i1 noundef %d) mustprogress {
  ret void
}

; Metadata counts only if every latch has it.
; expect: incorrect
define void @src_one_latch(i1 noundef %c, i1 noundef %d) {
entry:
  br label %loop
loop:
  br i1 %c, label %a, label %b
a:
  br i1 %d, label %loop, label %exit, !llvm.loop !3
b:
  br i1 %d, label %loop, label %exit
exit:
  ret void
}
define void @tgt_one_latch(i1 noundef %c, i1 noundef %d) {
  ret void
}

; A loop that ends may still call something that does not.
; expect: incorrect
define void @src_spinning_call(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %v = call i8 @may_spin(i8 %i)
  %j = add i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_spinning_call(i8 noundef %n) {
  ret void
}

; The source makes the call only if the loop gets that far.
; expect: incorrect
define void @src_pure_call_speculated() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  %v = call i8 @pure(i8 1)
  call void @show(i8 %v)
  br label %loop
exit:
  ret void
}
define void @tgt_pure_call_speculated() {
entry:
  %v = call i8 @pure(i8 1)
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  call void @show(i8 %v)
  br label %loop
exit:
  ret void
}

; Or if the loop before it ends.
; expect: incorrect
define i8 @src_pure_call_above_spin(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  %v = call i8 @pure(i8 1)
  ret i8 %v
}
define i8 @tgt_pure_call_above_spin(i1 noundef %c) {
entry:
  %v = call i8 @pure(i8 1)
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %v
}

; A pointer that one iteration stores, the next loads.
; expect: incorrect
define i8 @src_box_filled_later(ptr %p) {
entry:
  %a = alloca i8
  %b = alloca ptr
  store ptr %p, ptr %b
  store i8 1, ptr %a
  br label %loop
loop:
  %q = load ptr, ptr %b
  store i8 2, ptr %q
  store ptr %a, ptr %b
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_box_filled_later(ptr %p) {
entry:
  %a = alloca i8
  %b = alloca ptr
  store ptr %p, ptr %b
  store i8 1, ptr %a
  br label %loop
loop:
  %q = load ptr, ptr %b
  store i8 2, ptr %q
  store ptr %a, ptr %b
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 1
}

; One iteration fills a box that the next lets escape.
; expect: incorrect
define i8 @src_box_escapes_later(ptr %p) {
entry:
  %a = alloca i8
  %b = alloca ptr
  store ptr %p, ptr %b
  store i8 1, ptr %a
  br label %loop
loop:
  call void @borrow(ptr %b)
  store ptr %a, ptr %b
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_box_escapes_later(ptr %p) {
entry:
  %a = alloca i8
  %b = alloca ptr
  store ptr %p, ptr %b
  store i8 1, ptr %a
  br label %loop
loop:
  call void @borrow(ptr %b)
  store ptr %a, ptr %b
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 1
}

; The same holds for a noalias argument.
; expect: incorrect
define i8 @src_argument_boxed_later(ptr noalias %a, ptr %p) {
entry:
  %b = alloca ptr
  store ptr %p, ptr %b
  store i8 1, ptr %a
  br label %loop
loop:
  %q = load ptr, ptr %b
  store i8 2, ptr %q
  store ptr %a, ptr %b
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_argument_boxed_later(ptr noalias %a, ptr %p) {
entry:
  %b = alloca ptr
  store ptr %p, ptr %b
  store i8 1, ptr %a
  br label %loop
loop:
  %q = load ptr, ptr %b
  store i8 2, ptr %q
  store ptr %a, ptr %b
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 1
}

; An address that one iteration exposes, the next may use.
; expect: incorrect
define i8 @src_exposed_later(i64 %x) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %k = phi i64 [ %x, %entry ], [ %i, %loop ]
  %q = inttoptr i64 %k to ptr
  store i8 2, ptr %q
  %i = ptrtoint ptr %a to i64
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_exposed_later(i64 %x) {
entry:
  %a = alloca i8
  store i8 1, ptr %a
  br label %loop
loop:
  %k = phi i64 [ %x, %entry ], [ %i, %loop ]
  %q = inttoptr i64 %k to ptr
  store i8 2, ptr %q
  %i = ptrtoint ptr %a to i64
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %a
  ret i8 1
}

; A lifetime that one iteration ends is over in the next.
; expect: incorrect
define void @src_ended_earlier() {
entry:
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  br label %loop
loop:
  store i8 1, ptr %a
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_ended_earlier() {
entry:
  %a = alloca i8
  call void @llvm.lifetime.start(ptr %a)
  br label %loop
loop:
  store i8 1, ptr %a
  call void @llvm.lifetime.end(ptr %a)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; So is an object that it frees.
; expect: incorrect
define void @src_freed_earlier(ptr %p) {
entry:
  store i8 1, ptr %p
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  call void @free(ptr %p)
  ret void
}
define void @tgt_freed_earlier(ptr %p) {
entry:
  store i8 1, ptr %p
  br label %loop
loop:
  call void @free(ptr %p)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Or that a callee frees.
; expect: incorrect
define void @src_freed_by_callee_earlier() {
entry:
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  br label %loop
loop:
  call void @escape(ptr %p)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_freed_by_callee_earlier() {
entry:
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  br label %loop
loop:
  %v = load i8, ptr %p
  call void @escape(ptr %p)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A value may be poison from the second iteration on.
; expect: incorrect
define void @src_poison_later(i8 %x) {
entry:
  br label %loop
loop:
  %v = phi i8 [ 0, %entry ], [ %x, %loop ]
  %f = freeze i8 %v
  call void @show(i8 %f)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_poison_later(i8 %x) {
entry:
  br label %loop
loop:
  %v = phi i8 [ 0, %entry ], [ %x, %loop ]
  %f = freeze i8 %v
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"scope"}
!2 = !{!1}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.mustprogress"}

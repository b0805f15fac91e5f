; Choices and promises that span iterations.

@g = global i32 0
declare void @fill(ptr captures(none)) memory(argmem: write) nounwind willreturn
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i1 @again() memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @show(i8) memory(inaccessiblemem: readwrite) nounwind willreturn
@hidden = internal global i8 0

; A value that was frozen before the loop is the same after it.
; expect: incorrect
define i8 @src_undef_sunk_past_freeze() {
entry:
  %f = freeze i8 poison
  br label %loop
loop:
  call void @show(i8 %f)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret i8 %f
}
define i8 @tgt_undef_sunk_past_freeze() {
entry:
  %f = freeze i8 poison
  br label %loop
loop:
  call void @show(i8 %f)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %e = freeze i8 poison
  ret i8 %e
}

; A value that was frozen before the loop may not follow a counter.
; expect: incorrect
define void @src_frozen_to_counter(i8 %x) {
entry:
  %f = freeze i8 poison
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  call void @show(i8 %f)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_frozen_to_counter(i8 %x) {
entry:
  %f = freeze i8 poison
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  call void @show(i8 %i)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A later iteration lets an argument escape.
; expect: incorrect
define void @src_captured_later(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %r = phi ptr [ %q, %entry ], [ %p, %loop ]
  store ptr %r, ptr %q
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_captured_later(ptr captures(none) %p, ptr %q) {
entry:
  br label %loop
loop:
  %r = phi ptr [ %q, %entry ], [ %p, %loop ]
  store ptr %r, ptr %q
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A later iteration writes a global.
; expect: incorrect
define void @src_global_later(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %r = phi ptr [ %q, %entry ], [ @g, %loop ]
  store i8 0, ptr %r
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_global_later(ptr %p, ptr %q) memory(argmem: write, inaccessiblemem: readwrite) {
entry:
  br label %loop
loop:
  %r = phi ptr [ %q, %entry ], [ @g, %loop ]
  store i8 0, ptr %r
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; A pointer may come to name a global that no argument can.
; expect: incorrect
define i8 @src_internal_later(ptr %p) {
entry:
  store i8 1, ptr @hidden
  br label %loop
loop:
  %r = phi ptr [ %p, %entry ], [ @hidden, %loop ]
  store i8 2, ptr %r
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr @hidden
  ret i8 %v
}
define i8 @tgt_internal_later(ptr %p) {
entry:
  store i8 1, ptr @hidden
  br label %loop
loop:
  %r = phi ptr [ %p, %entry ], [ @hidden, %loop ]
  store i8 2, ptr %r
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr @hidden
  ret i8 1
}

; Or a noalias argument.
; expect: incorrect
define i8 @src_noalias_later(ptr noalias %h, ptr %p) {
entry:
  store i8 1, ptr %h
  br label %loop
loop:
  %r = phi ptr [ %p, %entry ], [ %h, %loop ]
  store i8 2, ptr %r
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %h
  ret i8 %v
}
define i8 @tgt_noalias_later(ptr noalias %h, ptr %p) {
entry:
  store i8 1, ptr %h
  br label %loop
loop:
  %r = phi ptr [ %p, %entry ], [ %h, %loop ]
  store i8 2, ptr %r
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %v = load i8, ptr %h
  ret i8 1
}

; An argument that waits in a local is still that argument.
; expect: incorrect
define void @src_tag_lost_in_loop_memory(ptr %p) {
entry:
  %b = alloca [2 x ptr]
  store ptr %p, ptr %b
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ 0, %loop ]
  %s = getelementptr ptr, ptr %b, i64 %i
  store ptr %p, ptr %s
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %q = load ptr, ptr %b
  store i8 1, ptr %q
  ret void
}
define void @tgt_tag_lost_in_loop_memory(ptr readonly %p) {
entry:
  %b = alloca [2 x ptr]
  store ptr %p, ptr %b
  br label %loop
loop:
  %i = phi i64 [ 1, %entry ], [ 0, %loop ]
  %s = getelementptr ptr, ptr %b, i64 %i
  store ptr %p, ptr %s
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  %q = load ptr, ptr %b
  store i8 1, ptr %q
  ret void
}

; A store may sink past a call that reads nothing.
; expect: proved
define void @src_cell_unread() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %v = call i8 @pure(i8 %i)
  call void @show(i8 %v)
  store i8 %i, ptr @g
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt_cell_unread() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %v = call i8 @pure(i8 %i)
  call void @show(i8 %v)
  %c = call i1 @again()
  br i1 %c, label %loop, label %exit
exit:
  store i8 %i, ptr @g
  ret void
}

; The target's loop may not write what the source's leaves alone.
; expect: incorrect
define void @src_store_only_in_target() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  br label %loop
exit:
  ret void
}
define void @tgt_store_only_in_target() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  store i8 1, ptr @g
  br label %loop
exit:
  ret void
}

; Nor leave out a store.
; expect: incorrect
define void @src_store_only_in_source() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  store i8 1, ptr @g
  br label %loop
exit:
  ret void
}
define void @tgt_store_only_in_source() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  br label %loop
exit:
  ret void
}

; Nor a memset.
; expect: incorrect
define void @src_fill_only_in_source() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  call void @llvm.memset(ptr @g, i8 1, i64 2, i1 false)
  br label %loop
exit:
  ret void
}
define void @tgt_fill_only_in_source() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  br label %loop
exit:
  ret void
}

; Nor a call that fills.
; expect: incorrect
define void @src_filling_call_only_in_source() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  call void @fill(ptr @g)
  br label %loop
exit:
  ret void
}
define void @tgt_filling_call_only_in_source() {
entry:
  br label %loop
loop:
  %c = call i1 @again()
  br i1 %c, label %body, label %exit
body:
  br label %loop
exit:
  ret void
}

; The source may choose to loop for ever, which excuses no UB of the target. The pair is wrong, and lies
; beyond what the checker can refute.
; expect: unknown
define void @src_escapes_past_bound(i16 noundef %x) {
entry:
  br label %loop
loop:
  %amount = phi i16 [ %x, %entry ], [ %i, %loop ]
  %v = phi i16 [ 0, %entry ], [ %next, %loop ]
  %i = add i16 %amount, 1
  %next = shl i16 %v, %amount
  %f = freeze i16 %next
  %again = icmp eq i16 %f, 2
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
define void @tgt_escapes_past_bound(i16 noundef %x) {
entry:
  br label %loop
loop:
  %amount = phi i16 [ %x, %entry ], [ %i, %loop ]
  %v = phi i16 [ 0, %entry ], [ %next, %loop ]
  %i = add i16 %amount, 1
  %next = shl i16 %v, %amount
  %again = icmp eq i16 %next, 2
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

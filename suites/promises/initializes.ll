; The first access to each byte through the argument is a plain write, which comes before the return.

declare void @init(ptr captures(none) initializes((0, 2)))
declare void @borrow(ptr captures(none))
declare ptr @find(ptr) memory(none) nounwind willreturn
declare i32 @personality(...)

; Two stores may share the work.
; expect: proved
define void @src_in_parts(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  ret void
}
define void @tgt_in_parts(ptr initializes((0, 2)) %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  ret void
}

; Another pointer may read the bytes first.
; expect: proved
define void @src_other_pointer(ptr %p, ptr %q) {
  %v = load i16, ptr %q
  store i16 %v, ptr %p
  ret void
}
define void @tgt_other_pointer(ptr initializes((0, 2)) %p, ptr %q) {
  %v = load i16, ptr %q
  store i16 %v, ptr %p
  ret void
}

; A callee may do it.
; expect: proved
define void @src_by_callee(ptr %p) {
  call void @init(ptr %p)
  ret void
}
define void @tgt_by_callee(ptr initializes((0, 2)) %p) {
  call void @init(ptr %p)
  ret void
}

; A callee may read them afterwards.
; expect: proved
define void @src_then_lent(ptr %p) {
  store i16 0, ptr %p
  call void @borrow(ptr %p)
  ret void
}
define void @tgt_then_lent(ptr initializes((0, 2)) %p) {
  store i16 0, ptr %p
  call void @borrow(ptr %p)
  ret void
}

; Not before.
; expect: incorrect
define void @src_lent_first(ptr %p) {
  call void @borrow(ptr %p)
  store i16 0, ptr %p
  ret void
}
define void @tgt_lent_first(ptr initializes((0, 2)) %p) {
  call void @borrow(ptr %p)
  store i16 0, ptr %p
  ret void
}

; Every path must write.
; expect: incorrect
define void @src_one_path(ptr %p, i1 %c) {
  br i1 %c, label %write, label %end
write:
  store i16 0, ptr %p
  br label %end
end:
  ret void
}
define void @tgt_one_path(ptr initializes((0, 2)) %p, i1 %c) {
  br i1 %c, label %write, label %end
write:
  store i16 0, ptr %p
  br label %end
end:
  ret void
}

; And every byte.
; expect: incorrect
define void @src_widened(ptr initializes((0, 1)) %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_widened(ptr initializes((0, 2)) %p) {
  store i8 0, ptr %p
  ret void
}

; A callee may give the argument back.
; expect: unknown, copies
define i16 @src_read_through_result(ptr %p) {
  %q = call ptr @find(ptr %p)
  %v = load i16, ptr %q
  store i16 0, ptr %p
  ret i16 %v
}
define i16 @tgt_read_through_result(ptr initializes((0, 2)) %p) {
  %q = call ptr @find(ptr %p)
  %v = load i16, ptr %q
  store i16 0, ptr %p
  ret i16 %v
}

; So may an integer.
; expect: unknown, copies
define i16 @src_read_through_integer(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %v = load i16, ptr %q
  store i16 0, ptr %p
  ret i16 %v
}
define i16 @tgt_read_through_integer(ptr initializes((0, 2)) %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %v = load i16, ptr %q
  store i16 0, ptr %p
  ret i16 %v
}

; The write may not be atomic.
; expect: incorrect
define void @src_atomic(ptr %p) {
  store atomic i16 0, ptr %p unordered, align 2
  ret void
}
define void @tgt_atomic(ptr initializes((0, 2)) %p) {
  store atomic i16 0, ptr %p unordered, align 2
  ret void
}

; What the source reads too early is of no value.
; expect: proved
define i16 @src_early_read(ptr initializes((0, 2)) %p) {
  %v = load i16, ptr %p
  store i16 1, ptr %p
  ret i16 %v
}
define i16 @tgt_early_read(ptr initializes((0, 2)) %p) {
  %v = load i16, ptr %p
  store i16 1, ptr %p
  ret i16 5
}

; What it reads through another pointer is.
; expect: incorrect
define i16 @src_early_read_elsewhere(ptr initializes((0, 2)) %p, ptr %q) {
  %v = load i16, ptr %q
  store i16 1, ptr %p
  ret i16 %v
}
define i16 @tgt_early_read_elsewhere(ptr initializes((0, 2)) %p, ptr %q) {
  %v = load i16, ptr %q
  store i16 1, ptr %p
  ret i16 5
}

; A store before such a call is dead.
; expect: proved
define i16 @src_dead_store() {
  %a = alloca i16
  store i16 7, ptr %a
  call void @init(ptr %a)
  %v = load i16, ptr %a
  ret i16 %v
}
define i16 @tgt_dead_store() {
  %a = alloca i16
  call void @init(ptr %a)
  %v = load i16, ptr %a
  ret i16 %v
}

; Unless the callee unwinds to code that reads it.
; expect: incorrect
define i16 @src_seen_by_pad() personality ptr @personality {
  %a = alloca i16
  store i16 7, ptr %a
  invoke void @init(ptr %a) to label %ok unwind label %pad
ok:
  ret i16 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  %v = load i16, ptr %a
  ret i16 %v
}
define i16 @tgt_seen_by_pad() personality ptr @personality {
  %a = alloca i16
  invoke void @init(ptr %a) to label %ok unwind label %pad
ok:
  ret i16 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  %v = load i16, ptr %a
  ret i16 %v
}

; Or to a caller that can.
; expect: incorrect
define void @src_seen_by_caller(ptr noalias %p) {
  store i16 7, ptr %p
  call void @init(ptr %p)
  ret void
}
define void @tgt_seen_by_caller(ptr noalias %p) {
  call void @init(ptr %p)
  ret void
}

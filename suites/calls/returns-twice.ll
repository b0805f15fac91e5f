; A second return of setjmp finds memory as it was at any later call that did not return.

@g = global i32 0
@buffer = global [25 x i64] zeroinitializer
declare i32 @_setjmp(ptr) returns_twice nounwind
declare i32 @checkpoint(ptr)
declare void @work(i32)
declare void @jump(ptr) memory(argmem: readwrite) nounwind
declare noalias ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"

; expect: proved
define i32 @src_arithmetic(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_arithmetic(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = shl i32 %x, 1
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_arithmetic_slips(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_arithmetic_slips(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = shl i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_store_lost(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_store_lost(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}

; The callee cannot read @g, but the code after the second return does.
; expect: unknown, returns twice
define i32 @src_store_lost_before_narrow_call(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @jump(ptr @buffer)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_store_lost_before_narrow_call(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  %y = mul i32 %x, 2
  call void @jump(ptr @buffer)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: proved
define i32 @src_store_lost_before_call_that_returns(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @jump(ptr @buffer) willreturn
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_store_lost_before_call_that_returns(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  %y = mul i32 %x, 2
  call void @jump(ptr @buffer) willreturn
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: unknown, returns twice
define i32 @src_tail_call(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_tail_call(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  tail call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: incorrect
define i32 @src_attribute_lost(i32 %x) {
  %r = call i32 @checkpoint(ptr @buffer) returns_twice
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_attribute_lost(i32 %x) {
  %r = call i32 @checkpoint(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: unsupported, willreturn
define i32 @src_ends_surely(i32 %x) {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt_ends_surely(i32 %x) willreturn {
  %r = call i32 @_setjmp(ptr @buffer)
  %again = icmp ne i32 %r, 0
  br i1 %again, label %failed, label %first
first:
  store i32 1, ptr @g
  %y = mul i32 %x, 2
  call void @work(i32 %y)
  store i32 2, ptr @g
  ret i32 0
failed:
  %v = load i32, ptr @g
  ret i32 %v
}

; expect: proved, indeterminate
define i32 @src_promoted() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  call void @work(i32 %v)
  ret i32 %v
}
define i32 @tgt_promoted() {
  %r = call i32 @_setjmp(ptr @buffer)
  call void @work(i32 1)
  ret i32 1
}

; The store is dead but for the second return.
; expect: unknown, returns twice
define i32 @src_slot_reused() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  call void @work(i32 %v)
  ret i32 %v
}
define i32 @tgt_slot_reused() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  store i32 2, ptr %slot
  call void @work(i32 %v)
  ret i32 %v
}

; expect: unknown
define i32 @src_slot_invented() {
  %r = call i32 @_setjmp(ptr @buffer)
  call void @work(i32 1)
  ret i32 1
}
define i32 @tgt_slot_invented() {
  %slot = alloca i32
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  store i32 2, ptr %slot
  call void @work(i32 %v)
  ret i32 %v
}

; expect: unknown
define i32 @src_heap_forwarded() {
  %slot = call ptr @malloc(i64 4)
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  store i32 2, ptr %slot
  call void @work(i32 %v)
  ret i32 %v
}
define i32 @tgt_heap_forwarded() {
  %slot = call ptr @malloc(i64 4)
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  store i32 2, ptr %slot
  call void @work(i32 1)
  ret i32 %v
}

; expect: unknown, returns twice
define i32 @src_heap_store_lost() {
  %slot = call align 16 ptr @malloc(i64 4)
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  store i32 2, ptr %slot
  call void @work(i32 %v)
  ret i32 %v
}
define i32 @tgt_heap_store_lost() {
  %slot = call align 16 ptr @malloc(i64 4)
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  call void @work(i32 %v)
  ret i32 %v
}

; expect: unknown, returns twice
define i32 @src_heap_elided() {
  %slot = call ptr @malloc(i64 4)
  store i32 1, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load i32, ptr %slot
  store i32 2, ptr %slot
  call void @work(i32 %v)
  ret i32 %v
}
define i32 @tgt_heap_elided() {
  %r = call i32 @_setjmp(ptr @buffer)
  call void @work(i32 1)
  ret i32 1
}

; The second time, @where points to the slot.
; expect: unknown, returns twice
define i32 @src_escapes_later(ptr %where) {
  %slot = alloca i32
  %r = call i32 @_setjmp(ptr @buffer)
  store i32 1, ptr %slot
  %p = load ptr, ptr %where
  store i32 2, ptr %p
  %v = load i32, ptr %slot
  store ptr %slot, ptr %where
  call void @work(i32 %v)
  ret i32 0
}
define i32 @tgt_escapes_later(ptr %where) {
  %slot = alloca i32
  %r = call i32 @_setjmp(ptr @buffer)
  store i32 1, ptr %slot
  %p = load ptr, ptr %where
  store i32 2, ptr %p
  %v = load i32, ptr %slot
  store ptr %slot, ptr %where
  call void @work(i32 1)
  ret i32 0
}

; expect: proved
define i32 @src_volatile_local(i32 %x) {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load volatile i32, ptr %slot
  store volatile i32 1, ptr %slot
  %y = mul i32 %v, 2
  call void @work(i32 %y)
  ret i32 %v
}
define i32 @tgt_volatile_local(i32 %x) {
  %slot = alloca i32
  store volatile i32 0, ptr %slot
  %r = call i32 @_setjmp(ptr @buffer)
  %v = load volatile i32, ptr %slot
  store volatile i32 1, ptr %slot
  %y = shl i32 %v, 1
  call void @work(i32 %y)
  ret i32 %v
}

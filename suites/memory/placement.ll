; The source may put a local anywhere, so a failure that needs one at a certain address shows nothing.

declare void @borrow(ptr captures(none))

; expect: proved
define i1 @src_past_the_end_is_null() {
  %slot = alloca [4 x i8]
  %beyond = getelementptr i8, ptr %slot, i64 5
  %r = icmp eq ptr %beyond, null
  ret i1 %r
}
define i1 @tgt_past_the_end_is_null() {
  ret i1 false
}

; expect: proved
define i1 @src_before_the_start(ptr %p, i64 %offset) {
  %slot = alloca [4 x i8]
  %near = getelementptr i8, ptr %slot, i64 %offset
  %r = icmp eq ptr %near, %p
  ret i1 %r
}
define i1 @tgt_before_the_start(ptr %p, i64 %offset) {
  ret i1 false
}

; This offset leads to null from any address.
; expect: incorrect
define i1 @src_steered_to_null() {
  %slot = alloca [4 x i8]
  %address = ptrtoaddr ptr %slot to i64
  %back = sub i64 0, %address
  %zero = getelementptr i8, ptr %slot, i64 %back
  %r = icmp eq ptr %zero, null
  ret i1 %r
}
define i1 @tgt_steered_to_null() {
  ret i1 false
}

; expect: unknown, local elsewhere
define void @src_guessed_address(i64 noundef %address) {
  %slot = alloca i8
  %unused = ptrtoint ptr %slot to i64
  %guess = inttoptr i64 %address to ptr
  store i8 1, ptr %guess
  ret void
}
define void @tgt_guessed_address(i64 noundef %address) {
  %slot = alloca i8
  %guess = inttoptr i64 %address to ptr
  store i8 1, ptr %guess
  ret void
}

; expect: incorrect
define i8 @src_known_address() {
  %slot = alloca i8
  store i8 0, ptr %slot
  %address = ptrtoint ptr %slot to i64
  %again = inttoptr i64 %address to ptr
  store i8 1, ptr %again
  %r = load i8, ptr %slot
  ret i8 %r
}
define i8 @tgt_known_address() {
  ret i8 0
}

; Only a pointer that has left its own object can tell the round trip from %p.
; expect: unknown, rebuilt from an integer
define ptr @src_round_trip_inbounds(ptr noundef %p) {
  %address = ptrtoint ptr %p to i64
  %again = inttoptr i64 %address to ptr
  %next = getelementptr inbounds i8, ptr %again, i64 4
  ret ptr %next
}
define ptr @tgt_round_trip_inbounds(ptr noundef %p) {
  %next = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %next
}

; expect: incorrect
define ptr @src_round_trip_gains_inbounds(ptr noundef %p) {
  %address = ptrtoint ptr %p to i64
  %again = inttoptr i64 %address to ptr
  %next = getelementptr i8, ptr %again, i64 4
  ret ptr %next
}
define ptr @tgt_round_trip_gains_inbounds(ptr noundef %p) {
  %next = getelementptr inbounds i8, ptr %p, i64 4
  ret ptr %next
}

; The argument is older than the slot, whose address no one else learns.
; expect: unknown, local elsewhere
define i1 @src_exposed_to_no_one(ptr %p) {
  %slot = alloca i8
  %address = ptrtoint ptr %slot to i64
  call void @borrow(ptr %slot)
  %r = icmp eq ptr %slot, %p
  ret i1 %r
}
define i1 @tgt_exposed_to_no_one(ptr %p) {
  %slot = alloca i8
  call void @borrow(ptr %slot)
  ret i1 false
}

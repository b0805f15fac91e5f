; A target of which only LangRef's promises are known. Space 2 is narrow and 4 is non-integral.

target datalayout = "e-p2:16:16-i64:64-ni:4"

@a = addrspace(1) global i32 0
@b = addrspace(1) global i32 0
@plain = global i32 0

declare void @collect()

; expect: proved
define i32 @src_same_memory(ptr addrspace(1) %p) {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  store i32 1, ptr %a
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
define i32 @tgt_same_memory(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret i32 1
}

; expect: incorrect
define void @src_other_offset(ptr addrspace(1) %p) {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  store i32 1, ptr %a
  ret void
}
define void @tgt_other_offset(ptr addrspace(1) %p) {
  %e = getelementptr i32, ptr addrspace(1) %p, i64 1
  store i32 1, ptr addrspace(1) %e
  ret void
}

; The other space need not reach the object.
; expect: unknown, which objects an address space reaches
define i32 @src_adds_a_cast(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_adds_a_cast(ptr %p) {
  %a = addrspacecast ptr %p to ptr addrspace(1)
  %v = load i32, ptr addrspace(1) %a
  ret i32 %v
}

; expect: incorrect
define i64 @src_bits_may_change(ptr addrspace(1) noundef %p) {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}
define i64 @tgt_bits_may_change(ptr addrspace(1) noundef %p) {
  %r = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %r
}

; expect: incorrect
define ptr addrspace(1) @src_null_need_not_stay() {
  ret ptr addrspace(1) addrspacecast (ptr null to ptr addrspace(1))
}
define ptr addrspace(1) @tgt_null_need_not_stay() {
  ret ptr addrspace(1) null
}

; expect: incorrect
define void @src_integers_are_no_cast(ptr addrspace(1) noundef dereferenceable(4) %p) {
  %i = ptrtoint ptr addrspace(1) %p to i64
  %a = inttoptr i64 %i to ptr
  store i8 1, ptr %a
  ret void
}
define void @tgt_integers_are_no_cast(ptr addrspace(1) noundef dereferenceable(4) %p) {
  store i8 1, ptr addrspace(1) %p
  ret void
}

; expect: proved
define void @src_integers_within_a_space(ptr addrspace(1) noundef dereferenceable(4) %p) {
  %i = ptrtoint ptr addrspace(1) %p to i64
  %a = inttoptr i64 %i to ptr addrspace(1)
  store i8 1, ptr addrspace(1) %a
  ret void
}
define void @tgt_integers_within_a_space(ptr addrspace(1) noundef dereferenceable(4) %p) {
  store i8 1, ptr addrspace(1) %p
  ret void
}

; expect: incorrect
define i32 @src_spaces_may_overlap(ptr addrspace(1) %p, ptr %q) {
  store i32 1, ptr addrspace(1) %p
  store i32 2, ptr %q
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
define i32 @tgt_spaces_may_overlap(ptr addrspace(1) %p, ptr %q) {
  store i32 1, ptr addrspace(1) %p
  store i32 2, ptr %q
  ret i32 1
}

; expect: proved
define i1 @src_apart_in_one_space() {
  %r = icmp eq ptr addrspace(1) @a, @b
  ret i1 %r
}
define i1 @tgt_apart_in_one_space() {
  ret i1 false
}

; expect: incorrect
define i1 @src_not_apart_across_spaces() {
  %r = icmp eq i64 ptrtoint (ptr addrspace(1) @a to i64), ptrtoint (ptr @plain to i64)
  ret i1 %r
}
define i1 @tgt_not_apart_across_spaces() {
  ret i1 false
}

; expect: incorrect
define i1 @src_zero_is_an_address(ptr addrspace(1) %p) {
  %v = load i8, ptr addrspace(1) %p
  %r = icmp eq ptr addrspace(1) %p, null
  ret i1 %r
}
define i1 @tgt_zero_is_an_address(ptr addrspace(1) %p) {
  ret i1 false
}

; expect: proved
define i8 @src_narrow_offsets_wrap(ptr addrspace(2) %p) {
  %e = getelementptr i8, ptr addrspace(2) %p, i64 65537
  %v = load i8, ptr addrspace(2) %e
  ret i8 %v
}
define i8 @tgt_narrow_offsets_wrap(ptr addrspace(2) %p) {
  %e = getelementptr i8, ptr addrspace(2) %p, i16 1
  %v = load i8, ptr addrspace(2) %e
  ret i8 %v
}

; expect: proved
define i64 @src_non_integral_twice(ptr addrspace(4) noundef %p) {
  %i = ptrtoint ptr addrspace(4) %p to i64
  %j = ptrtoint ptr addrspace(4) %p to i64
  %r = sub i64 %i, %j
  ret i64 %r
}
define i64 @tgt_non_integral_twice(ptr addrspace(4) noundef %p) {
  ret i64 0
}

; expect: unknown
define i64 @src_non_integral_may_move(ptr addrspace(4) noundef %p) {
  %i = ptrtoint ptr addrspace(4) %p to i64
  call void @collect()
  ret i64 %i
}
define i64 @tgt_non_integral_may_move(ptr addrspace(4) noundef %p) {
  call void @collect()
  %i = ptrtoint ptr addrspace(4) %p to i64
  ret i64 %i
}

; expect: unknown
define i64 @src_non_integral_round_trip(i64 noundef %i) {
  %p = inttoptr i64 %i to ptr addrspace(4)
  %r = ptrtoint ptr addrspace(4) %p to i64
  ret i64 %r
}
define i64 @tgt_non_integral_round_trip(i64 noundef %i) {
  ret i64 %i
}

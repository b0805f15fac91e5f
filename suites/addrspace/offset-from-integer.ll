; A pointer that is made from an integer may step into an object of another space.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

; expect: unknown
define void @src_cast_after_offset(i64 %address) {
  %global = inttoptr i64 %address to ptr addrspace(1)
  %flat = addrspacecast ptr addrspace(1) %global to ptr
  %next = getelementptr i8, ptr %flat, i64 4
  %old = cmpxchg volatile ptr %next, i32 0, i32 1 monotonic monotonic
  ret void
}
define void @tgt_cast_after_offset(i64 %address) {
  %global = inttoptr i64 %address to ptr addrspace(1)
  %moved = getelementptr i8, ptr addrspace(1) %global, i64 4
  %next = addrspacecast ptr addrspace(1) %moved to ptr
  %old = cmpxchg volatile ptr %next, i32 0, i32 1 monotonic monotonic
  ret void
}

@first = addrspace(1) constant i8 1
@second = addrspace(1) constant i8 2
@pointers = constant [2 x ptr addrspace(1)] [ptr addrspace(1) @first, ptr addrspace(1) @second]

; Halves of two pointers have no provenance, and LLVM takes a round trip to give them none.
; expect: unknown
define i8 @src_round_trip_of_halves() {
  %middle = getelementptr i8, ptr @pointers, i64 4
  %torn = load ptr addrspace(1), ptr %middle, align 4
  %address = ptrtoint ptr addrspace(1) %torn to i64
  %again = inttoptr i64 %address to ptr addrspace(1)
  %r = load i8, ptr addrspace(1) %again
  ret i8 %r
}
define i8 @tgt_round_trip_of_halves() {
  %middle = getelementptr i8, ptr @pointers, i64 4
  %torn = load ptr addrspace(1), ptr %middle, align 4
  %r = load i8, ptr addrspace(1) %torn
  ret i8 %r
}

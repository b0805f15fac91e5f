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

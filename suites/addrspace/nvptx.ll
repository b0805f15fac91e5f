; NVPTX, with short pointers to shared memory. Space 0 is generic, 1 global, 3 shared and 5 local.

target datalayout = "e-p3:32:32-i64:64-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i1 @llvm.nvvm.isspacep.global(ptr)
declare i1 @llvm.nvvm.isspacep.shared(ptr)

; expect: proved
define i32 @src_shared(ptr addrspace(3) %p, i32 %i) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %e = getelementptr inbounds i8, ptr %a, i32 %i
  %v = load i32, ptr %e
  ret i32 %v
}
define i32 @tgt_shared(ptr addrspace(3) %p, i32 %i) {
  %e = getelementptr inbounds i8, ptr addrspace(3) %p, i32 %i
  %v = load i32, ptr addrspace(3) %e
  ret i32 %v
}

; Even a global pointer may change its bits.
; expect: incorrect
define i64 @src_global_bits(ptr addrspace(1) noundef %p) {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}
define i64 @tgt_global_bits(ptr addrspace(1) noundef %p) {
  %r = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %r
}

; expect: incorrect
define i1 @src_null_moves() {
  %r = icmp eq ptr addrspacecast (ptr addrspace(3) null to ptr), null
  ret i1 %r
}
define i1 @tgt_null_moves() {
  ret i1 true
}

; expect: proved
define ptx_kernel void @src_argument_is_global(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define ptx_kernel void @tgt_argument_is_global(ptr %p) {
  %g = addrspacecast ptr %p to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %g
  ret void
}

; expect: proved
define i32 @src_byval_is_local(ptr byval(i32) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_byval_is_local(ptr byval(i32) %p) {
  %l = addrspacecast ptr %p to ptr addrspace(5)
  %v = load i32, ptr addrspace(5) %l
  ret i32 %v
}

; expect: incorrect
define ptx_kernel i32 @src_but_not_in_a_kernel(ptr byval(i32) %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define ptx_kernel i32 @tgt_but_not_in_a_kernel(ptr byval(i32) %p) {
  %l = addrspacecast ptr %p to ptr addrspace(5)
  %v = load i32, ptr addrspace(5) %l
  ret i32 %v
}

; expect: proved
define i1 @src_shared_is_shared(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %is = call i1 @llvm.nvvm.isspacep.shared(ptr %a)
  ret i1 %is
}
define i1 @tgt_shared_is_shared(ptr addrspace(3) %p) {
  ret i1 true
}

; expect: incorrect
define i1 @src_shared_is_not_global(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %is = call i1 @llvm.nvvm.isspacep.global(ptr %a)
  ret i1 %is
}
define i1 @tgt_shared_is_not_global(ptr addrspace(3) %p) {
  ret i1 true
}

; Memory that a cluster shares may be another block's.
; expect: incorrect
define i1 @src_cluster(ptr addrspace(7) %p) {
  %a = addrspacecast ptr addrspace(7) %p to ptr
  %is = call i1 @llvm.nvvm.isspacep.shared(ptr %a)
  ret i1 %is
}
define i1 @tgt_cluster(ptr addrspace(7) %p) {
  ret i1 true
}

; NVPTX has volatile accesses to its other spaces, and LLVM moves generic ones there.
; expect: unknown, move to another address space
define void @src_volatile(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  store volatile i32 1, ptr %a
  ret void
}
define void @tgt_volatile(ptr addrspace(3) %p) {
  store volatile i32 1, ptr addrspace(3) %p
  ret void
}

; Where the spaces lie is not known, so nor is the object that an integer leads to.
; expect: unknown
define i1 @src_space_of_an_integer(i32 %address) {
  %shared = inttoptr i32 %address to ptr addrspace(3)
  %flat = addrspacecast ptr addrspace(3) %shared to ptr
  %next = getelementptr i8, ptr %flat, i32 1
  %is = call i1 @llvm.nvvm.isspacep.global(ptr %next)
  ret i1 %is
}
define i1 @tgt_space_of_an_integer(i32 %address) {
  ret i1 false
}

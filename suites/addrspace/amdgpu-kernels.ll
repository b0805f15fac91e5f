; What AMDGPU says of kernels, and its intrinsics and metadata.

target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-A5-G1"
target triple = "amdgcn-amd-amdhsa"

declare void @unknown()
declare void @llvm.amdgcn.s.barrier() convergent nounwind willreturn
declare range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
declare range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.y()
declare ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
declare i1 @llvm.amdgcn.is.shared(ptr)
declare i1 @llvm.amdgcn.is.private(ptr)

!0 = !{i32 5, i32 6}
!1 = !{}

; expect: proved
define amdgpu_kernel void @src_argument_is_global(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define amdgpu_kernel void @tgt_argument_is_global(ptr %p) {
  %g = addrspacecast ptr %p to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %g
  ret void
}

; expect: incorrect
define void @src_only_in_a_kernel(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt_only_in_a_kernel(ptr %p) {
  %g = addrspacecast ptr %p to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %g
  ret void
}

; expect: proved
define i32 @src_pointer_in_constant_memory(ptr addrspace(4) %table) {
  %p = load ptr, ptr addrspace(4) %table
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_pointer_in_constant_memory(ptr addrspace(4) %table) {
  %p = load ptr, ptr addrspace(4) %table
  %g = addrspacecast ptr %p to ptr addrspace(1)
  %v = load i32, ptr addrspace(1) %g
  ret i32 %v
}

; expect: incorrect
define i32 @src_pointer_in_global_memory(ptr addrspace(1) %table) {
  %p = load ptr, ptr addrspace(1) %table
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_pointer_in_global_memory(ptr addrspace(1) %table) {
  %p = load ptr, ptr addrspace(1) %table
  %g = addrspacecast ptr %p to ptr addrspace(1)
  %v = load i32, ptr addrspace(1) %g
  ret i32 %v
}

; expect: proved
define amdgpu_kernel void @src_arguments_outlive_calls(ptr addrspace(1) %out) {
  %segment = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %first = load i32, ptr addrspace(4) %segment
  call void @unknown()
  store i32 %first, ptr addrspace(1) %out
  ret void
}
define amdgpu_kernel void @tgt_arguments_outlive_calls(ptr addrspace(1) %out) {
  %segment = call nofreeobj ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %first = load i32, ptr addrspace(4) %segment
  call void @unknown()
  store i32 %first, ptr addrspace(1) %out
  ret void
}

; expect: proved
define ptr addrspace(4) @src_no_arguments_outside_a_kernel() {
  %segment = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  ret ptr addrspace(4) %segment
}
define ptr addrspace(4) @tgt_no_arguments_outside_a_kernel() {
  ret ptr addrspace(4) null
}

; expect: proved
define i32 @src_tested_then_cast(ptr %p) {
  %is = call i1 @llvm.amdgcn.is.shared(ptr %p)
  call void @llvm.assume(i1 %is)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_tested_then_cast(ptr %p) {
  %l = addrspacecast ptr %p to ptr addrspace(3)
  %v = load i32, ptr addrspace(3) %l
  ret i32 %v
}

; expect: incorrect
define i32 @src_tested_for_another_space(ptr %p) {
  %is = call i1 @llvm.amdgcn.is.private(ptr %p)
  call void @llvm.assume(i1 %is)
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_tested_for_another_space(ptr %p) {
  %l = addrspacecast ptr %p to ptr addrspace(3)
  %v = load i32, ptr addrspace(3) %l
  ret i32 %v
}

; expect: proved
define i1 @src_global_is_not_shared(ptr addrspace(1) %p) {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  %is = call i1 @llvm.amdgcn.is.shared(ptr %a)
  ret i1 %is
}
define i1 @tgt_global_is_not_shared(ptr addrspace(1) %p) {
  ret i1 false
}

; Null lies in no aperture.
; expect: incorrect
define i1 @src_null_is_not_shared(ptr addrspace(3) noundef %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %is = call i1 @llvm.amdgcn.is.shared(ptr %a)
  ret i1 %is
}
define i1 @tgt_null_is_not_shared(ptr addrspace(3) noundef %p) {
  ret i1 true
}

; expect: proved
define i32 @src_thread_number() {
  %a = call i32 @llvm.amdgcn.workitem.id.x()
  %b = call i32 @llvm.amdgcn.workitem.id.x()
  %r = and i32 %b, 1023
  ret i32 %r
}
define i32 @tgt_thread_number() {
  %a = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %a
}

; expect: incorrect
define i32 @src_other_dimension() {
  %a = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %a
}
define i32 @tgt_other_dimension() {
  %a = call i32 @llvm.amdgcn.workitem.id.y()
  ret i32 %a
}

; expect: incorrect
define i32 @src_across_a_barrier(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.barrier()
  %v = load i32, ptr addrspace(3) %p
  ret i32 %v
}
define i32 @tgt_across_a_barrier(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  call void @llvm.amdgcn.s.barrier()
  ret i32 1
}

; expect: proved
define i32 @src_not_private(ptr %p, ptr addrspace(5) %q) {
  %old = load i32, ptr %p, !noalias.addrspace !0
  store i32 1, ptr addrspace(5) %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_not_private(ptr %p, ptr addrspace(5) %q) {
  %old = load i32, ptr %p
  store i32 1, ptr addrspace(5) %q
  ret i32 %old
}

; expect: incorrect
define i32 @src_claims_not_private(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt_claims_not_private(ptr %p) {
  %v = load i32, ptr %p, !noalias.addrspace !0
  ret i32 %v
}

; expect: proved
define i32 @src_not_clobbered(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
define i32 @tgt_not_clobbered(ptr addrspace(1) %p) {
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !1
  ret i32 %v
}

; The promise is about what comes before the load, so a later store is allowed.
; expect: incorrect
define i32 @src_clobbered_later(ptr addrspace(1) %p) {
  %before = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !1
  store i32 1, ptr addrspace(1) %p
  %after = load i32, ptr addrspace(1) %p
  ret i32 %after
}
define i32 @tgt_clobbered_later(ptr addrspace(1) %p) {
  %before = load i32, ptr addrspace(1) %p
  store i32 1, ptr addrspace(1) %p
  ret i32 %before
}

; expect: incorrect, !amdgpu.no.remote.memory
define i32 @src_adds_a_promise_to_an_atomic(ptr addrspace(1) %p) {
  %v = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret i32 %v
}
define i32 @tgt_adds_a_promise_to_an_atomic(ptr addrspace(1) %p) {
  %v = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic, !amdgpu.no.remote.memory !1
  ret i32 %v
}

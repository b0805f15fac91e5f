; The pointers that describe a launch on AMDGPU.

target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-A5"
target triple = "amdgcn-amd-amdhsa"

; expect: proved
define void @src_arguments_outside_a_kernel(ptr addrspace(1) %out) {
  %p = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %r = icmp eq ptr addrspace(4) %p, null
  store i1 %r, ptr addrspace(1) %out
  ret void
}
define void @tgt_arguments_outside_a_kernel(ptr addrspace(1) %out) {
  store i1 true, ptr addrspace(1) %out
  ret void
}

; expect: unknown, not modelled
define amdgpu_kernel void @src_arguments_of_a_kernel(ptr addrspace(1) %out) {
  %p = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  %r = icmp eq ptr addrspace(4) %p, null
  store i1 %r, ptr addrspace(1) %out
  ret void
}
define amdgpu_kernel void @tgt_arguments_of_a_kernel(ptr addrspace(1) %out) {
  store i1 true, ptr addrspace(1) %out
  ret void
}

; expect: unknown, not modelled
define void @src_dispatch_outside_a_kernel(ptr addrspace(1) %out) {
  %p = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %r = icmp eq ptr addrspace(4) %p, null
  store i1 %r, ptr addrspace(1) %out
  ret void
}
define void @tgt_dispatch_outside_a_kernel(ptr addrspace(1) %out) {
  store i1 true, ptr addrspace(1) %out
  ret void
}

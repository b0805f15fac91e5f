; Pointers with more bits than their addresses.
; Each target is what opt 22.1.8 makes of its source.
; flags: --llvm-version=22
target datalayout = "p1:64:64:64:32"

; opt -passes=instsimplify
; expect: incorrect
define ptr addrspace(1) @src_null_address(ptr addrspace(1) %p) {
  %is_null = icmp eq ptr addrspace(1) %p, null
  %r = select i1 %is_null, ptr addrspace(1) null, ptr addrspace(1) %p
  ret ptr addrspace(1) %r
}
define ptr addrspace(1) @tgt_null_address(ptr addrspace(1) %p) {
  ret ptr addrspace(1) %p
}

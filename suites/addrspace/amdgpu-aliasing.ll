; Which of AMDGPU's spaces may alias.
target datalayout = "e-p:64:64-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-A5-ni:7"
target triple = "amdgcn-amd-amdhsa"

; Constant memory does not change.
; expect: proved
define i8 @src_constant(ptr addrspace(4) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(4) %p
  store i8 1, ptr addrspace(1) %q
  %b = load i8, ptr addrspace(4) %p
  ret i8 %b
}
define i8 @tgt_constant(ptr addrspace(4) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(4) %p
  store i8 1, ptr addrspace(1) %q
  ret i8 %a
}

; Global memory does.
; expect: incorrect
define i8 @src_global(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(1) %p
  store i8 1, ptr addrspace(1) %q
  %b = load i8, ptr addrspace(1) %p
  ret i8 %b
}
define i8 @tgt_global(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(1) %p
  store i8 1, ptr addrspace(1) %q
  ret i8 %a
}

; The region is no global memory.
; expect: proved
define i8 @src_region(ptr addrspace(2) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(2) %p
  store i8 1, ptr addrspace(1) %q
  %b = load i8, ptr addrspace(2) %p
  ret i8 %b
}
define i8 @tgt_region(ptr addrspace(2) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(2) %p
  store i8 1, ptr addrspace(1) %q
  ret i8 %a
}

; A buffer is no local memory.
; expect: proved
define i8 @src_buffer_and_local(ptr addrspace(7) %p, ptr addrspace(3) %q) {
  %a = load i8, ptr addrspace(7) %p
  store i8 1, ptr addrspace(3) %q
  %b = load i8, ptr addrspace(7) %p
  ret i8 %b
}
define i8 @tgt_buffer_and_local(ptr addrspace(7) %p, ptr addrspace(3) %q) {
  %a = load i8, ptr addrspace(7) %p
  store i8 1, ptr addrspace(3) %q
  ret i8 %a
}

; It may be global memory.
; expect: incorrect
define i8 @src_buffer_and_global(ptr addrspace(7) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(7) %p
  store i8 1, ptr addrspace(1) %q
  %b = load i8, ptr addrspace(7) %p
  ret i8 %b
}
define i8 @tgt_buffer_and_global(ptr addrspace(7) %p, ptr addrspace(1) %q) {
  %a = load i8, ptr addrspace(7) %p
  store i8 1, ptr addrspace(1) %q
  ret i8 %a
}

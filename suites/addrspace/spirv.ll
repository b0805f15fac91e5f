; SPIR-V. Space 0 is Function, 1 CrossWorkgroup, 3 Workgroup and 4 Generic.

target datalayout = "e-i64:64-n8:16:32:64-G1"
target triple = "spirv64-unknown-unknown"

declare ptr addrspace(1) @llvm.spv.generic.cast.to.ptr.explicit.p1(ptr addrspace(4))

; expect: proved
define void @src_generic(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %e = getelementptr inbounds i32, ptr addrspace(4) %a, i64 1
  store i32 1, ptr addrspace(4) %e
  ret void
}
define void @tgt_generic(ptr addrspace(3) %p) {
  %e = getelementptr inbounds i32, ptr addrspace(3) %p, i64 1
  store i32 1, ptr addrspace(3) %e
  ret void
}

; expect: proved
define i1 @src_null_stays_null(ptr addrspace(3) noundef %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %r = icmp eq ptr addrspace(4) %a, null
  ret i1 %r
}
define i1 @tgt_null_stays_null(ptr addrspace(3) noundef %p) {
  %r = icmp eq ptr addrspace(3) %p, null
  ret i1 %r
}

; expect: incorrect
define i32 @src_generic_need_not_be_global(ptr addrspace(4) %p) {
  %v = load i32, ptr addrspace(4) %p
  ret i32 %v
}
define i32 @tgt_generic_need_not_be_global(ptr addrspace(4) %p) {
  %g = addrspacecast ptr addrspace(4) %p to ptr addrspace(1)
  %v = load i32, ptr addrspace(1) %g
  ret i32 %v
}

; expect: proved
define i1 @src_checked_cast_succeeds(ptr addrspace(1) %p) {
  %a = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %g = call ptr addrspace(1) @llvm.spv.generic.cast.to.ptr.explicit.p1(ptr addrspace(4) %a)
  %r = icmp eq ptr addrspace(1) %g, null
  ret i1 %r
}
define i1 @tgt_checked_cast_succeeds(ptr addrspace(1) %p) {
  %r = icmp eq ptr addrspace(1) %p, null
  ret i1 %r
}

; expect: proved
define i1 @src_checked_cast_fails(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr addrspace(4)
  %g = call ptr addrspace(1) @llvm.spv.generic.cast.to.ptr.explicit.p1(ptr addrspace(4) %a)
  %r = icmp eq ptr addrspace(1) %g, null
  ret i1 %r
}
define i1 @tgt_checked_cast_fails(ptr addrspace(3) %p) {
  ret i1 true
}

; expect: incorrect
define ptr addrspace(1) @src_drops_the_check(ptr addrspace(4) %p) {
  %g = call ptr addrspace(1) @llvm.spv.generic.cast.to.ptr.explicit.p1(ptr addrspace(4) %p)
  ret ptr addrspace(1) %g
}
define ptr addrspace(1) @tgt_drops_the_check(ptr addrspace(4) %p) {
  %g = addrspacecast ptr addrspace(4) %p to ptr addrspace(1)
  ret ptr addrspace(1) %g
}

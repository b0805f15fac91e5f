; A space that is wider than the default one.

target datalayout = "e-p:16:16-p1:32:32"

; expect: incorrect
define i8 @src_far_offset(ptr addrspace(1) %p) {
  %e = getelementptr inbounds i8, ptr addrspace(1) %p, i32 65536
  %v = load i8, ptr addrspace(1) %e
  ret i8 %v
}
define i8 @tgt_far_offset(ptr addrspace(1) %p) {
  %v = load i8, ptr addrspace(1) %p
  ret i8 %v
}

; expect: proved
define i1 @src_default_space_has_nothing_at_null(ptr %p) {
  %v = load i8, ptr %p
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt_default_space_has_nothing_at_null(ptr %p) {
  ret i1 false
}

; expect: proved
define void @src_near_to_far(ptr %p) {
  %a = addrspacecast ptr %p to ptr addrspace(1)
  store i8 1, ptr addrspace(1) %a
  ret void
}
define void @tgt_near_to_far(ptr %p) {
  store i8 1, ptr %p
  ret void
}

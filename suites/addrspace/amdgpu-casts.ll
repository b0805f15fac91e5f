; Casts on AMDGPU. Space 0 is flat, 1 global, 3 local, 4 constant and 5 private.

target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-n32:64-A5-G1"
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [16 x i32] poison, align 4

declare void @use(ptr)

; expect: proved
define i32 @src_select(i1 %c, ptr addrspace(3) %p, ptr addrspace(3) %q) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %b = addrspacecast ptr addrspace(3) %q to ptr
  %s = select i1 %c, ptr %a, ptr %b
  %v = load i32, ptr %s
  ret i32 %v
}
define i32 @tgt_select(i1 %c, ptr addrspace(3) %p, ptr addrspace(3) %q) {
  %s = select i1 %c, ptr addrspace(3) %p, ptr addrspace(3) %q
  %v = load i32, ptr addrspace(3) %s
  ret i32 %v
}

; expect: proved
define void @src_phi(i1 %c, ptr addrspace(3) %p) {
entry:
  %a = addrspacecast ptr addrspace(3) %p to ptr
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %s = phi ptr [ %a, %entry ], [ addrspacecast (ptr addrspace(3) @tile to ptr), %other ]
  store i32 1, ptr %s
  ret void
}
define void @tgt_phi(i1 %c, ptr addrspace(3) %p) {
entry:
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %s = phi ptr addrspace(3) [ %p, %entry ], [ @tile, %other ]
  store i32 1, ptr addrspace(3) %s
  ret void
}

; expect: proved
define <2 x i1> @src_vector(<2 x ptr addrspace(3)> noundef %p, <2 x ptr addrspace(3)> noundef %q) {
  %a = addrspacecast <2 x ptr addrspace(3)> %p to <2 x ptr>
  %b = addrspacecast <2 x ptr addrspace(3)> %q to <2 x ptr>
  %r = icmp eq <2 x ptr> %a, %b
  ret <2 x i1> %r
}
define <2 x i1> @tgt_vector(<2 x ptr addrspace(3)> noundef %p, <2 x ptr addrspace(3)> noundef %q) {
  %r = icmp eq <2 x ptr addrspace(3)> %p, %q
  ret <2 x i1> %r
}

; Null is the least flat pointer and the greatest local one.
; expect: incorrect
define i1 @src_order(ptr addrspace(3) noundef %p, ptr addrspace(3) noundef %q) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %b = addrspacecast ptr addrspace(3) %q to ptr
  %r = icmp ult ptr %a, %b
  ret i1 %r
}
define i1 @tgt_order(ptr addrspace(3) noundef %p, ptr addrspace(3) noundef %q) {
  %r = icmp ult ptr addrspace(3) %p, %q
  ret i1 %r
}

; InferAddressSpaces keeps samesign, although the top bit of a flat address belongs to the aperture.
; expect: incorrect, poison
define i1 @src_narrow_samesign(ptr addrspace(3) noundef %p, ptr addrspace(3) noundef %q) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %b = addrspacecast ptr addrspace(3) %q to ptr
  %r = icmp samesign eq ptr %a, %b
  ret i1 %r
}
define i1 @tgt_narrow_samesign(ptr addrspace(3) noundef %p, ptr addrspace(3) noundef %q) {
  %r = icmp samesign eq ptr addrspace(3) %p, %q
  ret i1 %r
}

; expect: proved
define void @src_memcpy(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %b = addrspacecast ptr addrspace(1) %q to ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 16, i1 false)
  ret void
}
define void @tgt_memcpy(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) %p, ptr addrspace(1) %q, i64 16, i1 false)
  ret void
}

; expect: proved
define i32 @src_atomic(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %v = atomicrmw add ptr %a, i32 1 seq_cst
  ret i32 %v
}
define i32 @tgt_atomic(ptr addrspace(3) %p) {
  %v = atomicrmw add ptr addrspace(3) %p, i32 1 seq_cst
  ret i32 %v
}

; expect: incorrect
define void @src_volatile(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  store volatile i32 1, ptr %a
  ret void
}
define void @tgt_volatile(ptr addrspace(3) %p) {
  store volatile i32 1, ptr addrspace(3) %p
  ret void
}

; expect: proved
define void @src_unchecked_offset(ptr addrspace(3) %p, i64 %i) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %e = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %e
  ret void
}
define void @tgt_unchecked_offset(ptr addrspace(3) %p, i64 %i) {
  %e = getelementptr i8, ptr addrspace(3) %p, i64 %i
  store i8 1, ptr addrspace(3) %e
  ret void
}

; expect: incorrect
define void @src_other_offset(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %e = getelementptr inbounds i32, ptr %a, i64 1
  store i32 1, ptr %e
  ret void
}
define void @tgt_other_offset(ptr addrspace(3) %p) {
  %e = getelementptr inbounds i32, ptr addrspace(3) %p, i32 2
  store i32 1, ptr addrspace(3) %e
  ret void
}

; expect: incorrect
define void @src_other_space(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  ret void
}
define void @tgt_other_space(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %b = addrspacecast ptr %a to ptr addrspace(5)
  store i32 1, ptr addrspace(5) %b
  ret void
}

; expect: proved
define ptr @src_offset_commutes(ptr addrspace(3) %p, i32 %i) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %e = getelementptr inbounds i8, ptr %a, i32 %i
  ret ptr %e
}
define ptr @tgt_offset_commutes(ptr addrspace(3) %p, i32 %i) {
  %e = getelementptr inbounds i8, ptr addrspace(3) %p, i32 %i
  %a = addrspacecast ptr addrspace(3) %e to ptr
  ret ptr %a
}

; The two differ once the offset leaves the aperture, which LLVM takes not to happen.
; expect: unknown
define ptr @src_offset_leaves_aperture(ptr addrspace(3) noundef %p, i64 noundef %i) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %e = getelementptr i8, ptr %a, i64 %i
  ret ptr %e
}
define ptr @tgt_offset_leaves_aperture(ptr addrspace(3) noundef %p, i64 noundef %i) {
  %e = getelementptr i8, ptr addrspace(3) %p, i64 %i
  %a = addrspacecast ptr addrspace(3) %e to ptr
  ret ptr %a
}

; expect: proved
define ptr addrspace(3) @src_there_and_back(ptr addrspace(3) %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  %b = addrspacecast ptr %a to ptr addrspace(3)
  ret ptr addrspace(3) %b
}
define ptr addrspace(3) @tgt_there_and_back(ptr addrspace(3) %p) {
  ret ptr addrspace(3) %p
}

; expect: proved
define i32 @src_flat_null_is_all_ones() {
  %r = ptrtoint ptr addrspace(5) addrspacecast (ptr null to ptr addrspace(5)) to i32
  ret i32 %r
}
define i32 @tgt_flat_null_is_all_ones() {
  ret i32 -1
}

; expect: proved
define i1 @src_nonnull(ptr addrspace(3) %p) {
  %a = addrspacecast nonnull ptr addrspace(3) %p to ptr
  %r = icmp eq ptr %a, null
  ret i1 %r
}
define i1 @tgt_nonnull(ptr addrspace(3) %p) {
  ret i1 false
}

; expect: incorrect
define ptr @src_adds_nonnull(ptr addrspace(3) noundef %p) {
  %a = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %a
}
define ptr @tgt_adds_nonnull(ptr addrspace(3) noundef %p) {
  %a = addrspacecast nonnull ptr addrspace(3) %p to ptr
  ret ptr %a
}

; expect: proved
define i32 @src_spaces_are_apart(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(3) %p
  ret i32 %v
}
define i32 @tgt_spaces_are_apart(ptr addrspace(3) %p, ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr addrspace(1) %q
  ret i32 1
}

; expect: incorrect
define i32 @src_flat_meets_local(ptr addrspace(3) %p, ptr %q) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr %q
  %v = load i32, ptr addrspace(3) %p
  ret i32 %v
}
define i32 @tgt_flat_meets_local(ptr addrspace(3) %p, ptr %q) {
  store i32 1, ptr addrspace(3) %p
  store i32 2, ptr %q
  ret i32 1
}

; expect: proved
define void @src_private() {
  %slot = alloca i32, addrspace(5)
  %a = addrspacecast ptr addrspace(5) %slot to ptr
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret void
}
define void @tgt_private() {
  %slot = alloca i32, addrspace(5)
  %a = addrspacecast ptr addrspace(5) %slot to ptr
  store i32 1, ptr addrspace(5) %slot
  call void @use(ptr nonnull %a)
  ret void
}

; Past the end of a private slot, a volatile access may reach a device.
; expect: unknown
define void @src_volatile_leaves_slot() {
  %slot = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %slot
  ret void
}
define void @tgt_volatile_leaves_slot() {
  %slot = alloca i32, addrspace(5)
  %far = getelementptr i8, ptr addrspace(5) %slot, i32 64
  store volatile i32 1, ptr addrspace(5) %far
  ret void
}

; Constant memory may start at address 0, which the flat space does not reach.
; expect: unknown, address 0
define i32 @src_object_at_zero() {
  %v = load i32, ptr addrspace(4) null
  ret i32 %v
}
define i32 @tgt_object_at_zero() {
  %v = load i32, ptr addrspacecast (ptr addrspace(4) null to ptr)
  ret i32 %v
}

; expect: proved
define i1 @src_flat_access_is_not_null(ptr addrspace(1) %p) {
  %a = addrspacecast ptr addrspace(1) %p to ptr
  %v = load i32, ptr %a
  %r = icmp eq ptr %a, null
  ret i1 %r
}
define i1 @tgt_flat_access_is_not_null(ptr addrspace(1) %p) {
  ret i1 false
}

; Each use of undef may see another value.
; Each target is what opt 22.1.8 makes of its source.
; flags: --llvm-version=22

declare i32 @ffs(i32)

; opt -passes=instcombine
; expect: incorrect, poison
define i8 @src_select_cttz(i8 %x) {
  %n = call i8 @llvm.cttz.i8(i8 %x, i1 false)
  %c = icmp eq i8 %x, 0
  %r = select i1 %c, i8 42, i8 %n
  ret i8 %r
}
define i8 @tgt_select_cttz(i8 %x) {
  %n = call range(i8 0, 9) i8 @llvm.cttz.i8(i8 %x, i1 true)
  %c = icmp eq i8 %x, 0
  %r = select i1 %c, i8 42, i8 %n
  ret i8 %r
}

; opt -passes=instcombine
; expect: incorrect, poison
define i32 @src_ffs(i32 %x) {
  %r = call i32 @ffs(i32 %x)
  ret i32 %r
}
define i32 @tgt_ffs(i32 %x) {
  %cttz = call range(i32 0, 33) i32 @llvm.cttz.i32(i32 %x, i1 true)
  %1 = add nuw nsw i32 %cttz, 1
  %.not = icmp eq i32 %x, 0
  %r = select i1 %.not, i32 0, i32 %1
  ret i32 %r
}

; opt -passes=instcombine
; expect: incorrect, poison
define i8 @src_cttz_range(i8 %x) {
  %s = sub i8 1, %x
  %a = and i8 %s, %x
  %r = call i8 @llvm.cttz.i8(i8 %a, i1 false)
  ret i8 %r
}
define i8 @tgt_cttz_range(i8 %x) {
  %s = sub i8 1, %x
  %a = and i8 %s, %x
  %r = call range(i8 1, 9) i8 @llvm.cttz.i8(i8 %a, i1 false)
  ret i8 %r
}

; opt -passes=instcombine
; expect: incorrect, may return 1
define i32 @src_carry(i16 %a, i16 %b, ptr %p) {
  %x = zext i16 %a to i32
  %y = zext i16 %b to i32
  %s = add i32 %x, %y
  %low = trunc i32 %s to i16
  store i16 %low, ptr %p
  %r = lshr i32 %s, 16
  ret i32 %r
}
define i32 @tgt_carry(i16 %a, i16 %b, ptr %p) {
  %add.narrowed = add i16 %a, %b
  %add.narrowed.overflow = icmp ult i16 %add.narrowed, %a
  store i16 %add.narrowed, ptr %p, align 2
  %r = zext i1 %add.narrowed.overflow to i32
  ret i32 %r
}

; opt -passes=instcombine
; expect: incorrect, may return
define half @src_fma_fabs(half %x) {
  %a = call half @llvm.fabs.f16(half %x)
  %r = call half @llvm.fma.f16(half %a, half %a, half 1.0)
  ret half %r
}
define half @tgt_fma_fabs(half %x) {
  %r = call half @llvm.fma.f16(half %x, half %x, half 0xH3C00)
  ret half %r
}

; opt -passes=instcombine
; expect: incorrect, may return
define half @src_split_select(i1 %c, i32 noundef %n, i32 noundef %m) {
  %a = call half @llvm.ldexp.f16.i32(half 1.0, i32 %n)
  %b = call half @llvm.ldexp.f16.i32(half 3.0, i32 %m)
  %r = select i1 %c, half %a, half %b
  ret half %r
}
define half @tgt_split_select(i1 %c, i32 noundef %n, i32 noundef %m) {
  %1 = select i1 %c, half 0xH3C00, half 0xH4200
  %2 = select i1 %c, i32 %n, i32 %m
  %r = call half @llvm.ldexp.f16.i32(half %1, i32 %2)
  ret half %r
}

; opt -passes=correlated-propagation
; expect: incorrect, poison
define i8 @src_select_range(i8 %x) {
  %c = icmp sgt i8 %x, 0
  %r = select i1 %c, i8 %x, i8 0
  ret i8 %r
}
define range(i8 0, -128) i8 @tgt_select_range(i8 %x) {
  %c = icmp sgt i8 %x, 0
  %r = select i1 %c, i8 %x, i8 0
  ret i8 %r
}

; opt -passes=instcombine
; expect: incorrect, lane 1
define <2 x i8> @src_distributed_undef(<2 x i8> noundef %x) {
  %sum = add <2 x i8> %x, <i8 1, i8 1>
  %r = mul <2 x i8> %sum, <i8 3, i8 undef>
  ret <2 x i8> %r
}
define <2 x i8> @tgt_distributed_undef(<2 x i8> noundef %x) {
  %1 = mul <2 x i8> %x, <i8 3, i8 undef>
  %r = add <2 x i8> %1, <i8 3, i8 undef>
  ret <2 x i8> %r
}

; opt -passes=instcombine
; expect: incorrect, lane 1
define <2 x i1> @src_implied_by_undef(<2 x i8> noundef %x) {
  %equal = icmp eq <2 x i8> %x, <i8 0, i8 undef>
  %masked = and <2 x i8> %x, <i8 6, i8 7>
  %some_clear = icmp ne <2 x i8> %masked, <i8 6, i8 7>
  %r = and <2 x i1> %some_clear, %equal
  ret <2 x i1> %r
}
define <2 x i1> @tgt_implied_by_undef(<2 x i8> noundef %x) {
  %equal = icmp eq <2 x i8> %x, <i8 0, i8 undef>
  ret <2 x i1> %equal
}

; opt -passes=instcombine
; expect: incorrect, a noundef value is undef
define ptr @src_assumed_nonnull(ptr %p) {
  %v = load ptr, ptr %p
  %c = icmp ne ptr %v, null
  call void @llvm.assume(i1 %c)
  ret ptr %v
}
define ptr @tgt_assumed_nonnull(ptr %p) {
  %v = load ptr, ptr %p, align 8, !nonnull !{}, !noundef !{}
  ret ptr %v
}

; A release grants its liberties, each only at the instructions concerned.
; flags: --llvm-version=22

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @g()

; expect: proved, bytes may be copied
define void @src_copy(ptr %d, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 4, i1 false)
  ret void
}
define void @tgt_copy(ptr %d, ptr %s) {
  %v = load i32, ptr %s, align 1
  store i32 %v, ptr %d, align 1
  ret void
}

; expect: proved, bytes may be copied
define void @src_unused_alloca(ptr %d, ptr %s) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 4, i1 false)
  ret void
}
define void @tgt_unused_alloca(ptr %d, ptr %s) {
  %a = alloca i8
  %v = load i32, ptr %s, align 1
  store i32 %v, ptr %d, align 1
  ret void
}

; expect: proved, a store of undef
define void @src_undef_store(ptr %p) {
  store i16 undef, ptr %p
  ret void
}
define void @tgt_undef_store(ptr %p) {
  ret void
}

; expect: proved, replaced by null
define ptr @src_null(ptr noundef %p) {
  ret ptr %p
}
define ptr @tgt_null(ptr noundef %p) {
  %c = icmp eq ptr %p, null
  %r = select i1 %c, ptr null, ptr %p
  ret ptr %r
}

; The copy is lost, and no liberty is needed.
; expect: proved
define void @src_dead_copy(ptr %s) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %s, i64 4, i1 false)
  ret void
}
define void @tgt_dead_copy(ptr %s) {
  ret void
}

; SROA splits a copy through a local into its fields.
; expect: proved, bytes may be copied
define void @src_split(ptr %d, ptr %s) {
  %a = alloca [12 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %s, i64 12, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %a, i64 12, i1 false)
  ret void
}
define void @tgt_split(ptr %d, ptr %s) {
  %v = load i64, ptr %s, align 1
  %s8 = getelementptr i8, ptr %s, i64 8
  %w = load i32, ptr %s8, align 1
  store i64 %v, ptr %d, align 1
  %d8 = getelementptr i8, ptr %d, i64 8
  store i32 %w, ptr %d8, align 1
  ret void
}

; expect: proved, a store of undef
define void @src_copy_of_undef(ptr %d) {
  %a = alloca [1000 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %a, i64 1000, i1 false)
  ret void
}
define void @tgt_copy_of_undef(ptr %d) {
  ret void
}

; A lost copy says nothing of poison that is loaded, even from the bytes that it read.
; expect: incorrect
define i1 @src_other_poison(ptr noundef %q, i1 noundef %c) {
  %t = alloca i16
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %q, i64 2, i1 false)
  %b = load i8, ptr %q
  %x = icmp eq i8 %b, 0
  %r = select i1 %c, i1 %x, i1 false
  ret i1 %r
}
define i1 @tgt_other_poison(ptr noundef %q, i1 noundef %c) {
  %b = load i8, ptr %q
  %x = icmp eq i8 %b, 0
  %r = and i1 %c, %x
  ret i1 %r
}

; Nor may a pointer that is stored lose its provenance.
; expect: incorrect
define void @src_other_pointer(ptr noundef %d, ptr noundef %s) {
  %t = alloca i16
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %s, i64 2, i1 false)
  store ptr %s, ptr %d
  ret void
}
define void @tgt_other_pointer(ptr noundef %d, ptr noundef %s) {
  %i = ptrtoaddr ptr %s to i64
  store i64 %i, ptr %d
  ret void
}

; expect: incorrect
define void @src_copy_dropped(ptr %d, ptr %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 4, i1 false)
  ret void
}
define void @tgt_copy_dropped(ptr %d, ptr %s) {
  ret void
}

; Dropping a store of undef leaves only the poison that was there.
; expect: incorrect
define void @src_undef_to_poison(ptr %p) {
  store i16 undef, ptr %p
  ret void
}
define void @tgt_undef_to_poison(ptr %p) {
  store i16 poison, ptr %p
  ret void
}

; A pointer with the same address is neither null nor the integer that memory held.
; expect: incorrect
define void @src_equal_pointer_stored(ptr noundef %p, ptr noundef %q) {
  %o = load ptr, ptr %p, !noundef !{}
  store ptr %o, ptr %p
  ret void
}
define void @tgt_equal_pointer_stored(ptr noundef %p, ptr noundef %q) {
  %o = load ptr, ptr %p, !noundef !{}
  %c = icmp eq ptr %o, %q
  %s = select i1 %c, ptr %q, ptr %o
  store ptr %s, ptr %p
  ret void
}

; MemCpyOpt copies the padding too, where the store makes it undef.
; expect: proved, bytes may be copied
define void @src_aggregate(ptr noalias %d, ptr noalias %s) {
  %v = load { i8, i16 }, ptr %s
  store { i8, i16 } %v, ptr %d
  ret void
}
define void @tgt_aggregate(ptr noalias %d, ptr noalias %s) {
  call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 4, i1 false)
  ret void
}

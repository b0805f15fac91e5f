; Only a plain load may be speculated past `noalias`. These targets have UB where both pointers are equal.

; expect: unknown
define void @src_copy(ptr noalias %p, ptr dereferenceable(8) %q) {
  %apart = icmp ne ptr %p, %q
  br i1 %apart, label %copy, label %end
copy:
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  br label %end
end:
  store i64 0, ptr %p, align 1
  ret void
}
define void @tgt_copy(ptr noalias %p, ptr dereferenceable(8) %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  store i64 0, ptr %p, align 1
  ret void
}

; expect: unknown
define void @src_unread(ptr noalias %p, ptr dereferenceable(8) %q) {
  store i64 0, ptr %p, align 1
  ret void
}
define void @tgt_unread(ptr noalias %p, ptr dereferenceable(8) %q) {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %q, i64 8, i1 false)
  store i64 0, ptr %p, align 1
  ret void
}

; expect: proved
define void @src_same_bytes(ptr noalias %p, ptr %q) {
  %slot = alloca i64
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %q, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %slot, i64 8, i1 false)
  ret void
}
define void @tgt_same_bytes(ptr noalias %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false)
  ret void
}

; expect: unknown
define void @src_in_loop(ptr noalias %p, ptr dereferenceable(8) %q, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
define void @tgt_in_loop(ptr noalias %p, ptr dereferenceable(8) %q, i32 noundef %n) {
entry:
  %slot = alloca i64
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %q, i64 8, i1 false)
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}

; Using an allocation that is too large, and is elided, is no UB that could excuse the target.

declare noalias ptr @malloc(i64)
declare noalias ptr @calloc(i64, i64)
declare void @free(ptr)

; expect: incorrect
define i1 @src_huge_filled(i64 noundef %n) {
  %p = call ptr @malloc(i64 %n)
  %z = icmp eq ptr %p, null
  br i1 %z, label %e, label %a
a:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  call void @free(ptr %p)
  br label %e
e:
  %c = icmp slt i64 %n, 0
  ret i1 %c
}
define i1 @tgt_huge_filled(i64 noundef %n) {
  ret i1 false
}

; expect: incorrect
define i1 @src_huge_last_byte(i64 noundef %n) {
  %p = call ptr @malloc(i64 %n)
  %z = icmp eq ptr %p, null
  %y = icmp eq i64 %n, 0
  %o = or i1 %z, %y
  br i1 %o, label %e, label %a
a:
  %l = add i64 %n, -1
  %q = getelementptr inbounds i8, ptr %p, i64 %l
  store i8 0, ptr %q
  br label %e
e:
  call void @free(ptr %p)
  %c = icmp slt i64 %n, 0
  ret i1 %c
}
define i1 @tgt_huge_last_byte(i64 noundef %n) {
  ret i1 false
}

; expect: proved
define i1 @src_huge_filled_right(i64 noundef %n) {
  %p = call ptr @malloc(i64 %n)
  %z = icmp eq ptr %p, null
  br i1 %z, label %e, label %a
a:
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  call void @free(ptr %p)
  br label %e
e:
  ret i1 %z
}
define i1 @tgt_huge_filled_right(i64 noundef %n) {
  ret i1 false
}

; expect: incorrect
define i1 @src_calloc_overflow() {
  %p = call ptr @calloc(i64 -1, i64 -1)
  %c = icmp eq ptr %p, null
  br i1 %c, label %a, label %b
b:
  store i8 0, ptr %p
  %q = getelementptr i8, ptr %p, i64 -9
  store i8 0, ptr %q
  br label %a
a:
  ret i1 true
}
define i1 @tgt_calloc_overflow() {
  ret i1 false
}

; expect: incorrect
define i1 @src_allocas_prune_size(i64 noundef %n) {
  %r = icmp eq i64 %n, 9000000000000000000
  ret i1 %r
}
define i1 @tgt_allocas_prune_size(i64 noundef %n) {
  %a = alloca i8, i64 %n
  %b = alloca i8, i64 %n
  %c = alloca i8, i64 %n
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %z = ptrtoint ptr %c to i64
  %r = icmp eq i64 %n, 9000000000000000000
  ret i1 false
}

; Locals that hold one another. The target takes the call to leave %x alone.

declare void @keep(ptr)
declare void @opaque()

; The chain to %x has every holder in it.
; expect: incorrect
define i8 @src_end_of_ring(i1 noundef %c, i1 noundef %d) {
  %x = alloca i8
  %y = alloca i8
  %a = alloca [2 x ptr]
  %b = alloca [2 x ptr]
  %e = alloca [2 x ptr]
  %a0 = getelementptr ptr, ptr %a, i64 0
  store ptr %b, ptr %a0
  %b0 = getelementptr ptr, ptr %b, i64 0
  store ptr %e, ptr %b0
  %e0 = getelementptr ptr, ptr %e, i64 0
  store ptr %a, ptr %e0
  %b1 = getelementptr ptr, ptr %b, i64 1
  store ptr %b, ptr %b1
  %e1 = getelementptr ptr, ptr %e, i64 1
  store ptr %x, ptr %e1
  store i8 1, ptr %x
  %first = select i1 %c, ptr %a, ptr null
  call void @keep(ptr %first)
  call void @opaque()
  %v = load i8, ptr %x
  ret i8 %v
}
define i8 @tgt_end_of_ring(i1 noundef %c, i1 noundef %d) {
  %x = alloca i8
  %y = alloca i8
  %a = alloca [2 x ptr]
  %b = alloca [2 x ptr]
  %e = alloca [2 x ptr]
  %a0 = getelementptr ptr, ptr %a, i64 0
  store ptr %b, ptr %a0
  %b0 = getelementptr ptr, ptr %b, i64 0
  store ptr %e, ptr %b0
  %e0 = getelementptr ptr, ptr %e, i64 0
  store ptr %a, ptr %e0
  %b1 = getelementptr ptr, ptr %b, i64 1
  store ptr %b, ptr %b1
  %e1 = getelementptr ptr, ptr %e, i64 1
  store ptr %x, ptr %e1
  store i8 1, ptr %x
  %first = select i1 %c, ptr %a, ptr null
  call void @keep(ptr %first)
  call void @opaque()
  ret i8 1
}

; The ring holds another local.
; expect: proved
define i8 @src_beside_ring(i1 noundef %c, i1 noundef %d) {
  %x = alloca i8
  %y = alloca i8
  %a = alloca [2 x ptr]
  %b = alloca [2 x ptr]
  %e = alloca [2 x ptr]
  %a0 = getelementptr ptr, ptr %a, i64 0
  store ptr %b, ptr %a0
  %b0 = getelementptr ptr, ptr %b, i64 0
  store ptr %e, ptr %b0
  %e0 = getelementptr ptr, ptr %e, i64 0
  store ptr %a, ptr %e0
  %b1 = getelementptr ptr, ptr %b, i64 1
  store ptr %b, ptr %b1
  %e1 = getelementptr ptr, ptr %e, i64 1
  store ptr %y, ptr %e1
  store i8 1, ptr %x
  %first = select i1 %c, ptr %a, ptr null
  call void @keep(ptr %first)
  call void @opaque()
  %v = load i8, ptr %x
  ret i8 %v
}
define i8 @tgt_beside_ring(i1 noundef %c, i1 noundef %d) {
  %x = alloca i8
  %y = alloca i8
  %a = alloca [2 x ptr]
  %b = alloca [2 x ptr]
  %e = alloca [2 x ptr]
  %a0 = getelementptr ptr, ptr %a, i64 0
  store ptr %b, ptr %a0
  %b0 = getelementptr ptr, ptr %b, i64 0
  store ptr %e, ptr %b0
  %e0 = getelementptr ptr, ptr %e, i64 0
  store ptr %a, ptr %e0
  %b1 = getelementptr ptr, ptr %b, i64 1
  store ptr %b, ptr %b1
  %e1 = getelementptr ptr, ptr %e, i64 1
  store ptr %y, ptr %e1
  store i8 1, ptr %x
  %first = select i1 %c, ptr %a, ptr null
  call void @keep(ptr %first)
  call void @opaque()
  ret i8 1
}

; The short chain to %e is never there when %a escapes, but the long one may be.
; expect: incorrect
define i8 @src_longer_chain(i1 noundef %c, i1 noundef %d) {
  %x = alloca i8
  %y = alloca i8
  %a = alloca [2 x ptr]
  %b = alloca [2 x ptr]
  %e = alloca [2 x ptr]
  %near = select i1 %c, ptr null, ptr %e
  %a0 = getelementptr ptr, ptr %a, i64 0
  store ptr %near, ptr %a0
  %a1 = getelementptr ptr, ptr %a, i64 1
  store ptr %b, ptr %a1
  %far = select i1 %d, ptr %e, ptr null
  %b0 = getelementptr ptr, ptr %b, i64 0
  store ptr %far, ptr %b0
  %e0 = getelementptr ptr, ptr %e, i64 0
  store ptr %x, ptr %e0
  store i8 1, ptr %x
  %first = select i1 %c, ptr %a, ptr null
  call void @keep(ptr %first)
  call void @opaque()
  %v = load i8, ptr %x
  ret i8 %v
}
define i8 @tgt_longer_chain(i1 noundef %c, i1 noundef %d) {
  %x = alloca i8
  %y = alloca i8
  %a = alloca [2 x ptr]
  %b = alloca [2 x ptr]
  %e = alloca [2 x ptr]
  %near = select i1 %c, ptr null, ptr %e
  %a0 = getelementptr ptr, ptr %a, i64 0
  store ptr %near, ptr %a0
  %a1 = getelementptr ptr, ptr %a, i64 1
  store ptr %b, ptr %a1
  %far = select i1 %d, ptr %e, ptr null
  %b0 = getelementptr ptr, ptr %b, i64 0
  store ptr %far, ptr %b0
  %e0 = getelementptr ptr, ptr %e, i64 0
  store ptr %x, ptr %e0
  store i8 1, ptr %x
  %first = select i1 %c, ptr %a, ptr null
  call void @keep(ptr %first)
  call void @opaque()
  ret i8 1
}

; Each link may be there, but never both.
; expect: proved
define i8 @src_broken_chain(i1 noundef %c, i1 noundef %d) {
  %x = alloca i8
  %y = alloca i8
  %a = alloca [2 x ptr]
  %b = alloca [2 x ptr]
  %e = alloca [2 x ptr]
  %near = select i1 %d, ptr %b, ptr null
  %a0 = getelementptr ptr, ptr %a, i64 0
  store ptr %near, ptr %a0
  %far = select i1 %d, ptr null, ptr %e
  %b0 = getelementptr ptr, ptr %b, i64 0
  store ptr %far, ptr %b0
  %e0 = getelementptr ptr, ptr %e, i64 0
  store ptr %x, ptr %e0
  %e1 = getelementptr ptr, ptr %e, i64 1
  store ptr %b, ptr %e1
  store i8 1, ptr %x
  %first = select i1 %c, ptr %a, ptr null
  call void @keep(ptr %first)
  call void @opaque()
  %v = load i8, ptr %x
  ret i8 %v
}
define i8 @tgt_broken_chain(i1 noundef %c, i1 noundef %d) {
  %x = alloca i8
  %y = alloca i8
  %a = alloca [2 x ptr]
  %b = alloca [2 x ptr]
  %e = alloca [2 x ptr]
  %near = select i1 %d, ptr %b, ptr null
  %a0 = getelementptr ptr, ptr %a, i64 0
  store ptr %near, ptr %a0
  %far = select i1 %d, ptr null, ptr %e
  %b0 = getelementptr ptr, ptr %b, i64 0
  store ptr %far, ptr %b0
  %e0 = getelementptr ptr, ptr %e, i64 0
  store ptr %x, ptr %e0
  %e1 = getelementptr ptr, ptr %e, i64 1
  store ptr %b, ptr %e1
  store i8 1, ptr %x
  %first = select i1 %c, ptr %a, ptr null
  call void @keep(ptr %first)
  call void @opaque()
  ret i8 1
}

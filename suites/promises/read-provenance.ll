; A callee that captures only `read_provenance` lets later callees read a local, and not write it.

declare void @g()
declare void @use(ptr)
declare i1 @cond()
@P = global ptr null
declare void @two(ptr captures(address, read_provenance), ptr)

; expect: proved
define i32 @src_read_provenance_right() {
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_read_provenance_right() {
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}

; expect: incorrect
define i32 @src_shown_then_given() {
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_shown_then_given() {
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}

; expect: incorrect
define void @src_shown_then_read() {
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  store i32 1, ptr %a
  call void @g()
  ret void
}
define void @tgt_shown_then_read() {
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  call void @g()
  ret void
}

; expect: incorrect
define i32 @src_shown_given_in_loop() {
e:
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  br label %l
l:
  store i32 1, ptr %a
  %c = call i1 @cond()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  br i1 %c, label %l, label %x
x:
  ret i32 %v
}
define i32 @tgt_shown_given_in_loop() {
e:
  %a = alloca i32
  call void @use(ptr captures(address, read_provenance) %a)
  br label %l
l:
  store i32 1, ptr %a
  %c = call i1 @cond()
  %v = load i32, ptr %a
  call void @use(ptr %a)
  br i1 %c, label %l, label %x
x:
  ret i32 1
}

; expect: incorrect
define i32 @src_shown_and_given_at_once() {
  %a = alloca i32
  call void @two(ptr %a, ptr %a)
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_shown_and_given_at_once() {
  %a = alloca i32
  call void @two(ptr %a, ptr %a)
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}

; expect: incorrect
define i32 @src_shown_container() {
  %a = alloca i32
  %b = alloca ptr
  call void @use(ptr captures(address, read_provenance) %b)
  store ptr %a, ptr %b
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_shown_container() {
  %a = alloca i32
  %b = alloca ptr
  call void @use(ptr captures(address, read_provenance) %b)
  store ptr %a, ptr %b
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}

; expect: incorrect
define i32 @src_shown_then_exposed_as_bytes() {
  %a = alloca i32
  %b = alloca ptr
  call void @use(ptr captures(address, read_provenance) %a)
  store ptr %a, ptr %b
  %i = load i64, ptr %b
  store i64 %i, ptr @P
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt_shown_then_exposed_as_bytes() {
  %a = alloca i32
  %b = alloca ptr
  call void @use(ptr captures(address, read_provenance) %a)
  store ptr %a, ptr %b
  %i = load i64, ptr %b
  store i64 %i, ptr @P
  store i32 1, ptr %a
  call void @g()
  %v = load i32, ptr %a
  ret i32 1
}

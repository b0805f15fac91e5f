; A pointer keeps its identity when its bytes are taken as data.

declare void @take(i64)

; Reading its bytes as an integer exposes a pointer.
; expect: incorrect
define i8 @src_punned_and_written() {
  %a = alloca i8
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %i = load i64, ptr %s
  %q = inttoptr i64 %i to ptr
  store i8 2, ptr %q
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt_punned_and_written() {
  %a = alloca i8
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %i = load i64, ptr %s
  %q = inttoptr i64 %i to ptr
  store i8 2, ptr %q
  %v = load i8, ptr %a
  ret i8 1
}

; A callee can rebuild it.
; expect: incorrect
define void @src_punned_and_passed() {
  %a = alloca i8
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %i = load i64, ptr %s
  call void @take(i64 %i)
  ret void
}
define void @tgt_punned_and_passed() {
  %a = alloca i8
  %s = alloca ptr
  store ptr %a, ptr %s
  %i = load i64, ptr %s
  call void @take(i64 %i)
  ret void
}

; So the load may become a ptrtoint.
; expect: proved
define void @src_punned_as_cast() {
  %a = alloca i8
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %i = load i64, ptr %s
  call void @take(i64 %i)
  ret void
}
define void @tgt_punned_as_cast() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @take(i64 %i)
  ret void
}

; Reading the bytes beside it exposes nothing.
; expect: proved
define void @src_neighbour_read() {
  %a = alloca i8
  %s = alloca [2 x i64]
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %t = getelementptr i8, ptr %s, i64 8
  store i64 5, ptr %t
  %i = load i64, ptr %t
  call void @take(i64 %i)
  ret void
}
define void @tgt_neighbour_read() {
  %a = alloca i8
  %s = alloca [2 x i64]
  store ptr %a, ptr %s
  %t = getelementptr i8, ptr %s, i64 8
  store i64 5, ptr %t
  %i = load i64, ptr %t
  call void @take(i64 %i)
  ret void
}

; A copy of its address equals it.
; expect: incorrect
define i1 @src_copied_as_integer() {
  %a = alloca i8
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %i = load i64, ptr %s
  store i64 %i, ptr %s
  %q = load ptr, ptr %s
  %e = icmp eq ptr %a, %q
  ret i1 %e
}
define i1 @tgt_copied_as_integer() {
  ret i1 false
}

; So does a pointer that is made from its address.
; expect: incorrect
define i1 @src_address_compared() {
  %a = alloca i8
  %i = ptrtoaddr ptr %a to i64
  %q = inttoptr i64 %i to ptr
  %e = icmp eq ptr %a, %q
  ret i1 %e
}
define i1 @tgt_address_compared() {
  ret i1 false
}

; ptrtoaddr exposes nothing, so it cannot stand for ptrtoint.
; expect: incorrect
define void @src_address_passed() {
  %a = alloca i8
  %i = ptrtoint ptr %a to i64
  call void @take(i64 %i)
  ret void
}
define void @tgt_address_passed() {
  %a = alloca i8
  %i = ptrtoaddr ptr %a to i64
  call void @take(i64 %i)
  ret void
}

; Nor for an argument.
; expect: incorrect
define i64 @src_address_returned(ptr %p) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}
define i64 @tgt_address_returned(ptr %p) {
  %i = ptrtoaddr ptr %p to i64
  ret i64 %i
}

; It can where only a distance is taken.
; expect: proved
define i64 @src_distance(ptr %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %i, %j
  ret i64 %d
}
define i64 @tgt_distance(ptr %p, ptr %q) {
  %i = ptrtoaddr ptr %p to i64
  %j = ptrtoaddr ptr %q to i64
  %d = sub i64 %i, %j
  ret i64 %d
}

; A pointer survives a loop that may overwrite it with an integer.
; expect: incorrect
define i8 @src_cell_keeps_provenance(ptr noundef %p, i8 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %latch ]
  br i1 %c, label %write, label %latch
write:
  store i64 0, ptr %p
  br label %latch
latch:
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  br i1 %c, label %out, label %read
out:
  ret i8 0
read:
  %q = load ptr, ptr %p
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_cell_keeps_provenance(ptr noundef %p, i8 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %out, label %read
out:
  store i64 0, ptr %p
  ret i8 0
read:
  ret i8 42
}

; So do the bytes between the fields of what it may store.
; expect: incorrect
define i8 @src_cell_keeps_padding(ptr noundef %p, i8 noundef %n, i1 noundef %c) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %latch ]
  br i1 %c, label %write, label %latch
write:
  store { i8, i16 } zeroinitializer, ptr %p
  br label %latch
latch:
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  br i1 %c, label %out, label %read
out:
  ret i8 0
read:
  %q = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_cell_keeps_padding(ptr noundef %p, i8 noundef %n, i1 noundef %c) {
entry:
  br i1 %c, label %out, label %read
out:
  store { i8, i16 } zeroinitializer, ptr %p
  ret i8 0
read:
  ret i8 42
}

; And a byte beside a poison one.
; expect: incorrect
define i8 @src_cell_keeps_bytes_apart(ptr noundef %p, i8 noundef %n, i1 noundef %c) {
entry:
  %h = getelementptr i8, ptr %p, i64 1
  store i8 poison, ptr %h
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %latch ]
  br i1 %c, label %write, label %latch
write:
  store i16 0, ptr %p
  br label %latch
latch:
  %j = add i8 %i, 1
  %more = icmp ult i8 %j, %n
  br i1 %more, label %loop, label %exit
exit:
  br i1 %c, label %out, label %read
out:
  ret i8 0
read:
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt_cell_keeps_bytes_apart(ptr noundef %p, i8 noundef %n, i1 noundef %c) {
entry:
  %h = getelementptr i8, ptr %p, i64 1
  store i8 poison, ptr %h
  br i1 %c, label %out, label %read
out:
  store i16 0, ptr %p
  ret i8 0
read:
  ret i8 42
}

; A pointer that is put together from bytes exposes those that were a pointer's.
; expect: incorrect
define i8 @src_low_byte_cleared() {
  %a = alloca i8, align 256
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  store i8 0, ptr %s
  %p = load ptr, ptr %s
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}
define i8 @tgt_low_byte_cleared() {
  ret i8 2
}

; ptrtoaddr does not stand for a load that exposes either.
; expect: unknown, only the source exposes
define void @src_punned_as_address() {
  %a = alloca i8
  %s = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %s
  %i = load i64, ptr %s
  call void @take(i64 %i)
  ret void
}
define void @tgt_punned_as_address() {
  %a = alloca i8
  %i = ptrtoaddr ptr %a to i64
  call void @take(i64 %i)
  ret void
}

; An alloca in a loop makes a new object in each pass.

@last = global ptr null
declare void @use(ptr)
declare void @borrow(ptr captures(none))
declare void @show(ptr captures(address))
declare void @other()

; expect: proved
define void @src_variable_length(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %n
  store i32 %i, ptr %array
  call void @use(ptr %array)
  call void @llvm.stackrestore.p0(ptr %saved)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_variable_length(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %n
  store i32 %i, ptr %array
  call void @use(ptr %array)
  call void @llvm.stackrestore.p0(ptr %saved)
  %next = sub i32 %i, -1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: incorrect
define void @src_restored_early(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %n
  store i32 %i, ptr %array
  call void @use(ptr %array)
  call void @llvm.stackrestore.p0(ptr %saved)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_restored_early(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %n
  store i32 %i, ptr %array
  call void @llvm.stackrestore.p0(ptr %saved)
  call void @use(ptr %array)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: proved
define void @src_promoted(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  store i32 %i, ptr %slot
  %v = load i32, ptr %slot
  store i32 %v, ptr @last
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_promoted(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  store i32 %i, ptr @last
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: proved
define void @src_kept(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  call void @use(ptr %slot)
  store i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_kept(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  call void @use(ptr %slot)
  store i32 %i, ptr %slot
  %next = sub i32 %i, -1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; The next call can read it.
; expect: incorrect
define void @src_store_to_kept_lost(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  call void @use(ptr %slot)
  store i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_store_to_kept_lost(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  call void @use(ptr %slot)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: bounded
define void @src_store_to_kept_lost_late(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  call void @use(ptr %slot)
  store i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_store_to_kept_lost_late(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  call void @use(ptr %slot)
  %late = icmp eq i32 %i, 1000
  %v = select i1 %late, i32 0, i32 %i
  store i32 %v, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: unknown
define void @src_hoisted_with_address_seen(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  call void @show(ptr %slot)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_hoisted_with_address_seen(i32 noundef %n) {
entry:
  %slot = alloca i32
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  store i32 undef, ptr %slot
  call void @show(ptr %slot)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: incorrect
define void @src_earlier_one_read(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %before = phi ptr [ @last, %entry ], [ %slot, %head ]
  %slot = alloca i32
  store i32 %i, ptr %slot
  %v = load i32, ptr %before
  store i32 %v, ptr @last
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_earlier_one_read(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %before = phi ptr [ @last, %entry ], [ %slot, %head ]
  %slot = alloca i32
  %v = load i32, ptr %before
  store i32 %v, ptr @last
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: incorrect
define void @src_earlier_one_read_through_local(i32 noundef %n) {
entry:
  %box = alloca ptr
  store ptr @last, ptr %box
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  store i32 %i, ptr %slot
  %before = load ptr, ptr %box
  %v = load i32, ptr %before
  store i32 %v, ptr @last
  store ptr %slot, ptr %box
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_earlier_one_read_through_local(i32 noundef %n) {
entry:
  %box = alloca ptr
  store ptr @last, ptr %box
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  %before = load ptr, ptr %box
  %v = load i32, ptr %before
  store i32 %v, ptr @last
  store ptr %slot, ptr %box
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: incorrect
define void @src_tail_call_reaches_earlier_one(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @other()
  %slot = alloca i32
  call void @use(ptr %slot)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_tail_call_reaches_earlier_one(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  tail call void @other()
  %slot = alloca i32
  call void @use(ptr %slot)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; expect: incorrect
define void @src_kept_one_restored(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %slot = alloca i32
  call void @use(ptr %slot)
  store i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}
define void @tgt_kept_one_restored(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %saved = call ptr @llvm.stacksave.p0()
  %slot = alloca i32
  call void @use(ptr %slot)
  store i32 %i, ptr %slot
  call void @llvm.stackrestore.p0(ptr %saved)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %head, label %done
done:
  ret void
}

; Up to LLVM 22, dereferenceable lets the target speculate a load. A function may free its object all the same.
; flags: --llvm-version=22

declare void @_ZdlPv(ptr)
define void @destroy(ptr dereferenceable(4) %this) {
  call void @_ZdlPv(ptr %this)
  ret void
}

; Freeing it is no UB that would excuse the target.
; expect: incorrect
define void @src_deleted_twice(ptr noundef align 4 dereferenceable(4) %this) {
  call void @_ZdlPv(ptr %this)
  ret void
}
define void @tgt_deleted_twice(ptr noundef align 4 dereferenceable(4) %this) {
  call void @_ZdlPv(ptr %this)
  call void @_ZdlPv(ptr %this)
  ret void
}

; Nor in a callee.
; expect: incorrect
define i32 @src_deleted_by_callee(ptr noundef align 4 dereferenceable(4) %this) {
  call void @destroy(ptr %this)
  ret i32 0
}
define i32 @tgt_deleted_by_callee(ptr noundef align 4 dereferenceable(4) %this) {
  call void @_ZdlPv(ptr %this)
  ret i32 1
}

; The free must stay.
; expect: incorrect
define void @src_delete_dropped(ptr noundef align 4 dereferenceable(4) %this) {
  call void @_ZdlPv(ptr %this)
  ret void
}
define void @tgt_delete_dropped(ptr noundef align 4 dereferenceable(4) %this) {
  ret void
}

; A load after it gives nothing of use.
; expect: incorrect
define i32 @src_load_sunk(ptr noundef align 4 dereferenceable(4) %this) {
  %v = load i32, ptr %this
  call void @_ZdlPv(ptr %this)
  ret i32 %v
}
define i32 @tgt_load_sunk(ptr noundef align 4 dereferenceable(4) %this) {
  call void @_ZdlPv(ptr %this)
  %v = load i32, ptr %this
  ret i32 %v
}

; A store after it is UB.
; expect: incorrect
define void @src_store_sunk(ptr noundef align 4 dereferenceable(4) %this) {
  store i32 0, ptr %this
  call void @_ZdlPv(ptr %this)
  ret void
}
define void @tgt_store_sunk(ptr noundef align 4 dereferenceable(4) %this) {
  call void @_ZdlPv(ptr %this)
  store i32 0, ptr %this
  ret void
}

; A load whose value is not used may be speculated.
; expect: proved
define i32 @src_load_speculated(ptr noundef align 4 dereferenceable(4) %this, i1 noundef %c) {
  br i1 %c, label %del, label %read
del:
  call void @_ZdlPv(ptr %this)
  ret i32 0
read:
  %v = load i32, ptr %this
  ret i32 %v
}
define i32 @tgt_load_speculated(ptr noundef align 4 dereferenceable(4) %this, i1 noundef %c) {
  br i1 %c, label %del, label %join
del:
  call void @_ZdlPv(ptr %this)
  br label %join
join:
  %v = load i32, ptr %this
  %r = select i1 %c, i32 0, i32 %v
  ret i32 %r
}

; To a region, a store is a call that is sure to return. A loop that only the source has may make none.

; The last pass stores nothing.
; expect: incorrect
define void @src_lost_stores(ptr %p) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, 2
  br i1 %more, label %body, label %exit
body:
  store i8 %i, ptr %p
  %next = add i8 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_lost_stores(ptr %p) {
entry:
  ret void
}

; Nor does it fill anything.
; expect: incorrect
define void @src_lost_fills(ptr %p) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, 2
  br i1 %more, label %body, label %exit
body:
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 4, i1 false)
  %next = add i8 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_lost_fills(ptr %p) {
entry:
  ret void
}

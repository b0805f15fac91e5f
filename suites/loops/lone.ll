; What a loop without a partner does before its last pass, and a variable that only seems to be what memory holds.
; flags: --llvm-version=22
declare void @tick() nounwind willreturn memory(inaccessiblemem: readwrite)
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc"
declare void @free(ptr allocptr) nounwind willreturn allockind("free") "alloc-family"="malloc"

; The calls are sure to return, and the last pass makes none.
; expect: incorrect
define void @src_lost_calls() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, 2
  br i1 %more, label %body, label %exit
body:
  call void @tick()
  %next = add i8 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_lost_calls() {
entry:
  ret void
}

; Nothing is lost.
; expect: proved
define void @src_idle() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, 2
  br i1 %more, label %body, label %exit
body:
  %unused = mul i8 %i, 3
  %next = add i8 %i, 1
  br label %head
exit:
  ret void
}
define void @tgt_idle() {
entry:
  ret void
}

; The first value of a variable was loaded from an object that is then freed. The last phi is swapped.
; expect: incorrect
define i32 @src_freed_home(ptr noalias %p, ptr dereferenceable(32) %q, i32 noundef %x, i32 %y) nounwind {
entry:
  %v3 = call ptr @malloc(i64 8)
  store i32 %y, ptr %v3
  %v4 = load i32, ptr %v3
  call void @free(ptr %v3)
  br label %b5
b5:
  %v9 = phi i32 [ 0, %entry ], [ %v11, %b7 ]
  %v10 = phi i32 [ %v4, %entry ], [ %v12, %b7 ]
  %v13 = icmp ult i32 %v9, 2
  br i1 %v13, label %b6, label %b8
b6:
  br label %b7
b7:
  %v12 = or i32 %v10, %v10
  %v11 = add i32 %v9, 1
  br label %b5
b8:
  %v17 = icmp slt i32 %v10, %x
  br i1 %v17, label %b18, label %b19
b18:
  br label %b20
b19:
  br label %b20
b20:
  %v22 = phi i32 [ %v9, %b18 ], [ %x, %b19 ]
  ret i32 %v22
}
define i32 @tgt_freed_home(ptr noalias %p, ptr dereferenceable(32) %q, i32 noundef %x, i32 %y) nounwind {
entry:
  %v3 = call ptr @malloc(i64 8)
  store i32 %y, ptr %v3
  %v4 = load i32, ptr %v3
  call void @free(ptr %v3)
  br label %b6
b6:
  %v102 = phi i32 [ %v4, %entry ], [ %v12, %b7 ]
  %v91 = phi i32 [ 0, %entry ], [ %v11, %b7 ]
  br label %b7
b7:
  %v12 = or i32 %v102, %v102
  %v11 = add i32 %v91, 1
  %v13 = icmp ult i32 %v11, 2
  br i1 %v13, label %b6, label %b8
b8:
  %v9.lcssa = phi i32 [ %v11, %b7 ]
  %v10.lcssa = phi i32 [ %v12, %b7 ]
  %v17 = icmp slt i32 %v10.lcssa, %x
  br i1 %v17, label %b18, label %b19
b18:
  br label %b20
b19:
  br label %b20
b20:
  %v22 = phi i32 [ %x, %b18 ], [ %v9.lcssa, %b19 ]
  ret i32 %v22
}

; Loops that become one memset or memcpy.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i64 @llvm.umin.i64(i64, i64)

; expect: proved
define void @src_zero(ptr noundef %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_zero(ptr noundef %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %whole, label %exit
whole:
  %len = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %len, i1 false)
  br label %exit
exit:
  ret void
}

; expect: proved
define void @src_copy(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_copy(ptr noalias noundef %a, ptr noalias noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %whole, label %exit
whole:
  %len = shl nuw i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %b, i64 %len, i1 false)
  br label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_copy_overlaps(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %v = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %v, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_copy_overlaps(ptr noundef %a, ptr noundef %b, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %whole, label %exit
whole:
  %len = shl nuw i64 %n, 2
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %b, i64 %len, i1 false)
  br label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_uneven_bytes(ptr noundef %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 256, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_uneven_bytes(ptr noundef %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %whole, label %exit
whole:
  %len = shl nuw i64 %n, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %len, i1 false)
  br label %exit
exit:
  ret void
}

; expect: incorrect
define void @src_every_other(ptr noundef %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %to = getelementptr inbounds i64, ptr %a, i64 %i
  store i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_every_other(ptr noundef %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %whole, label %exit
whole:
  %len = shl nuw i64 %n, 3
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %len, i1 false)
  br label %exit
exit:
  ret void
}

; Right for the first hundred elements.
; expect: incorrect
define void @src_capped(ptr noundef %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %body, label %exit
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %body
exit:
  ret void
}

define void @tgt_capped(ptr noundef %a, i64 noundef %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %whole, label %exit
whole:
  %most = call i64 @llvm.umin.i64(i64 %n, i64 100)
  %len = shl nuw i64 %most, 2
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 %len, i1 false)
  br label %exit
exit:
  ret void
}

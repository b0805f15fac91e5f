; An access outside a loop may not borrow the metadata of one inside it.

declare void @usei(i32)
declare i1 @cond()

; expect: incorrect
define i32 @src_hoisted_load_clash(ptr %p, i32 noundef %n, float noundef %x) {
e:
  %q = getelementptr i8, ptr %p, i64 4
  store float %x, ptr %q, !tbaa !2
  %r = bitcast float %x to i32
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = load i32, ptr %p, !tbaa !1
  %j = add i32 %i, 1
  call void @usei(i32 %v)
  %d = icmp ult i32 %j, %n
  br i1 %d, label %l, label %x1
x1:
  ret i32 %r
}
define i32 @tgt_hoisted_load_clash(ptr %p, i32 noundef %n, float noundef %x) {
e:
  %q = getelementptr i8, ptr %p, i64 4
  store float %x, ptr %q, !tbaa !2
  %r = load i32, ptr %q, !tbaa !1
  br label %l
l:
  %i = phi i32 [0, %e], [%j, %l]
  %v = load i32, ptr %p, !tbaa !1
  %j = add i32 %i, 1
  call void @usei(i32 %v)
  %d = icmp ult i32 %j, %n
  br i1 %d, label %l, label %x1
x1:
  ret i32 %r
}

; expect: incorrect
define void @src_loop_store_tagged_elsewhere(ptr %p) {
e:
  %q = getelementptr i8, ptr %p, i64 4
  call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 2, i1 false)
  %h = getelementptr i8, ptr %p, i64 6
  store i16 0, ptr %h, align 1
  br label %l
l:
  store i32 1, ptr %p, !tbaa !1
  %d = call i1 @cond()
  br i1 %d, label %l, label %x
x:
  ret void
}
define void @tgt_loop_store_tagged_elsewhere(ptr %p) {
e:
  %q = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %q, align 1, !tbaa !1
  br label %l
l:
  store i32 1, ptr %p, !tbaa !1
  %d = call i1 @cond()
  br i1 %d, label %l, label %x
x:
  ret void
}

!1 = !{!91, !91, i64 0}
!2 = !{!92, !92, i64 0}
!91 = !{!"int", !90, i64 0}
!92 = !{!"float", !90, i64 0}
!90 = !{!"root"}

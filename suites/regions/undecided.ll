; Wrong pairs that are not refuted as a whole. Regions must not prove them.

declare void @act()
declare i1 @more()
declare void @look(ptr) memory(none) nounwind willreturn
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; expect: bounded
define void @src_spin_joins_marked_loop(i1 noundef %c) {
entry:
  call void @act()
  br label %loop
loop:
  %more = call i1 @more()
  br i1 %more, label %latch, label %spin
latch:
  call void @act()
  br label %loop, !llvm.loop !0
spin:
  br label %spin
}
define void @tgt_spin_joins_marked_loop(i1 noundef %c) {
entry:
  call void @act()
  br label %loop
loop:
  %more = call i1 @more()
  br i1 %more, label %latch, label %spin
latch:
  call void @act()
  br label %loop, !llvm.loop !0
spin:
  br i1 true, label %spin, label %latch
}

; expect: unknown
define void @src_dead_slot_same_address(i1 %c) {
entry:
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  br i1 %c, label %then, label %else
then:
  %same = icmp eq ptr %a, %b
  %p = select i1 %same, ptr %a, ptr %b
  store i8 1, ptr %b
  call void @look(ptr %a)
  ret void
else:
  ret void
}
define void @tgt_dead_slot_same_address(i1 %c) {
entry:
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  br i1 %c, label %then, label %else
then:
  %same = icmp eq ptr %a, %b
  %p = select i1 %same, ptr %a, ptr %b
  store i8 1, ptr %p
  call void @look(ptr %a)
  ret void
else:
  ret void
}

; expect: unknown
define i8 @src_noalias_copied_back(i1 %c, ptr noalias %p, ptr %q) {
entry:
  %w = load i8, ptr %q
  br i1 %c, label %then, label %else
then:
  call void @act()
  %r = getelementptr inbounds i8, ptr %p, i64 1
  %v = load i8, ptr %r
  store i8 %v, ptr %p
  ret i8 %w
else:
  ret i8 0
}
define i8 @tgt_noalias_copied_back(i1 %c, ptr noalias %p, ptr %q) {
entry:
  %w = load i8, ptr %q
  br i1 %c, label %then, label %else
then:
  call void @act()
  %r = getelementptr inbounds i8, ptr %p, i64 1
  %v = load i8, ptr %r
  store i8 %v, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %r, ptr %r, i64 1, i1 false)
  ret i8 %w
else:
  ret i8 0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

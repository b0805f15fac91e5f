; Branches that become selects, and reads that are matched although they differ.

declare void @use(i8)
declare i8 @get()
declare i8 @llvm.abs.i8(i8, i1)

; expect: proved
define void @src_diamond(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %a = add nsw i8 %x, 1
  br label %done
else:
  %b = udiv i8 %x, 3
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %b, %else ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_diamond(i8 %x, i1 %c) {
entry:
  %a = add nsw i8 %x, 1
  %b = udiv i8 %x, 3
  %v = select i1 %c, i8 %a, i8 %b
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_arms_swapped(i8 %x, i1 %c) {
entry:
  br i1 %c, label %done, label %else
else:
  %b = add i8 %x, 1
  br label %done
done:
  %v = phi i8 [ %b, %else ], [ %x, %entry ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_arms_swapped(i8 %x, i1 %c) {
entry:
  %b = add i8 %x, 1
  %v = select i1 %c, i8 %b, i8 %x
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_arm_divides(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  %a = udiv i8 %x, %y
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ 0, %entry ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_arm_divides(i8 %x, i8 %y, i1 %c) {
entry:
  %a = udiv i8 %x, %y
  %v = select i1 %c, i8 %a, i8 0
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_arm_divides_by_minus_one(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  %a = sdiv i8 %x, -1
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ 0, %entry ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_arm_divides_by_minus_one(i8 %x, i1 %c) {
entry:
  %a = sdiv i8 %x, -1
  %v = select i1 %c, i8 %a, i8 0
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_arm_loads(ptr %p, i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  %a = load i8, ptr %p
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ 0, %entry ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_arm_loads(ptr %p, i1 %c) {
entry:
  %a = load i8, ptr %p
  %v = select i1 %c, i8 %a, i8 0
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_arm_requires_a_value(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  %a = call noundef i8 @llvm.abs.i8(i8 %x, i1 true)
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ 0, %entry ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_arm_requires_a_value(i8 %x, i1 %c) {
entry:
  %a = call noundef i8 @llvm.abs.i8(i8 %x, i1 true)
  %v = select i1 %c, i8 %a, i8 0
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define i1 @src_select_becomes_and(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  %a = icmp eq i8 %x, 0
  br label %done
done:
  %v = phi i1 [ %a, %then ], [ false, %entry ]
  ret i1 %v
}
define i1 @tgt_select_becomes_and(i8 %x, i1 %c) {
entry:
  %a = icmp eq i8 %x, 0
  %v = and i1 %c, %a
  ret i1 %v
}

; expect: incorrect
define void @src_select_becomes_branch(i8 %x, i1 %c) {
entry:
  %a = add i8 %x, 1
  %v = select i1 %c, i8 %a, i8 0
  call void @use(i8 %v)
  ret void
}
define void @tgt_select_becomes_branch(i8 %x, i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  %a = add i8 %x, 1
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ 0, %entry ]
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_third_way_into_join(i8 %x, i1 %c, i1 %d) {
entry:
  br i1 %d, label %head, label %other
other:
  %o = call i8 @get()
  br label %done
head:
  br i1 %c, label %then, label %done
then:
  %a = add i8 %x, 1
  br label %done
done:
  %v = phi i8 [ %a, %then ], [ %x, %head ], [ %o, %other ]
  call void @use(i8 %v)
  ret void
}
define void @tgt_third_way_into_join(i8 %x, i1 %c, i1 %d) {
entry:
  br i1 %d, label %head, label %other
other:
  %o = call i8 @get()
  br label %done
head:
  %a = add i8 %x, 1
  %s = select i1 %c, i8 %a, i8 %x
  br label %done
done:
  %v = phi i8 [ %s, %head ], [ %x, %other ]
  call void @use(i8 %v)
  ret void
}

; expect: incorrect
define void @src_two_phis_crossed(i8 %x, i8 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  %v = phi i8 [ %x, %then ], [ %y, %entry ]
  %w = phi i8 [ %y, %then ], [ %x, %entry ]
  call void @use(i8 %v)
  call void @use(i8 %w)
  ret void
}
define void @tgt_two_phis_crossed(i8 %x, i8 %y, i1 %c) {
entry:
  %v = select i1 %c, i8 %x, i8 %y
  %w = select i1 %c, i8 %x, i8 %y
  call void @use(i8 %v)
  call void @use(i8 %w)
  ret void
}

; expect: proved
define i8 @src_one_load_loses_its_type(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !tbaa !3
  %b = load i8, ptr %q, !tbaa !3
  %v = sub i8 %a, %b
  ret i8 %v
}
define i8 @tgt_one_load_loses_its_type(ptr %p, ptr %q) {
  %a = load i8, ptr %q, !tbaa !3
  %b = load i8, ptr %p
  %v = sub i8 %b, %a
  ret i8 %v
}

; expect: incorrect
define i8 @src_one_load_gains_a_range(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !range !5
  %b = load i8, ptr %q
  ret i8 %b
}
define i8 @tgt_one_load_gains_a_range(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !range !5
  %b = load i8, ptr %q, !range !5
  ret i8 %b
}

; expect: incorrect
define i8 @src_range_moves_to_other_load(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !range !5
  %b = load i8, ptr %q
  ret i8 %b
}
define i8 @tgt_range_moves_to_other_load(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q, !range !5
  ret i8 %b
}

; expect: incorrect
define i8 @src_load_without_range_is_trusted(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !range !5
  %b = load i8, ptr %q, !range !5
  %low = icmp ult i8 %b, 2
  %f = freeze i1 %low
  %v = select i1 %f, i8 0, i8 1
  ret i8 %v
}
define i8 @tgt_load_without_range_is_trusted(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !range !5
  %b = load i8, ptr %q
  ret i8 %b
}

; expect: incorrect
define i8 @src_one_load_gains_a_type(ptr %p, ptr %q) {
  store i8 0, ptr %q, !tbaa !4
  %a = load i8, ptr %p, !tbaa !3
  %b = load i8, ptr %q
  %v = add i8 %a, %b
  ret i8 %v
}
define i8 @tgt_one_load_gains_a_type(ptr %p, ptr %q) {
  store i8 0, ptr %q, !tbaa !4
  %a = load i8, ptr %p, !tbaa !3
  %b = load i8, ptr %q, !tbaa !3
  %v = add i8 %a, %b
  ret i8 %v
}

; expect: incorrect
define i8 @src_untyped_load_is_new(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !tbaa !3
  ret i8 %a
}
define i8 @tgt_untyped_load_is_new(ptr %p, ptr %q) {
  %a = load i8, ptr %p, !tbaa !3
  %b = load i8, ptr %q
  ret i8 %a
}

; expect: incorrect
define i8 @src_same_address_in_other_object(ptr noundef %p, ptr noundef %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %p
  ret i8 %v
else:
  ret i8 0
}
define i8 @tgt_same_address_in_other_object(ptr noundef %p, ptr noundef %q) {
entry:
  %c = icmp eq ptr %p, %q
  br i1 %c, label %then, label %else
then:
  %v = load i8, ptr %q
  ret i8 %v
else:
  ret i8 0
}

!0 = !{!"root"}
!1 = !{!"one", !0, i64 0}
!2 = !{!"other", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{i8 0, i8 2}

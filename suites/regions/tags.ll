; TBAA tags that become more general, and `nuw` that `inbounds` implies.

target datalayout = "p1:16:16"

declare void @use(i32)
declare void @point(ptr)
declare void @points(<2 x ptr>)
declare void @near(ptr addrspace(1))

; expect: proved
define void @src_field_to_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !13
  %v = load i32, ptr %q, !tbaa !14
  call void @use(i32 %v)
  ret void
}
define void @tgt_field_to_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !14
  call void @use(i32 %v)
  ret void
}

; expect: proved
define void @src_type_to_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}
define void @tgt_type_to_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  %v = load i32, ptr %q, !tbaa !10
  call void @use(i32 %v)
  ret void
}

; expect: proved
define void @src_oldest_form_to_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !19
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}
define void @tgt_oldest_form_to_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_char_to_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !10
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}
define void @tgt_char_to_type(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_type_to_sibling(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !11
  call void @use(i32 %v)
  ret void
}
define void @tgt_type_to_sibling(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !12
  %v = load i32, ptr %q, !tbaa !11
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_type_to_field(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !14
  call void @use(i32 %v)
  ret void
}
define void @tgt_type_to_field(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !13
  %v = load i32, ptr %q, !tbaa !14
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_field_to_field(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !14
  %v = load i32, ptr %q, !tbaa !14
  call void @use(i32 %v)
  ret void
}
define void @tgt_field_to_field(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !13
  %v = load i32, ptr %q, !tbaa !14
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_field_to_other_struct(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !13
  %v = load i32, ptr %q, !tbaa !13
  call void @use(i32 %v)
  ret void
}
define void @tgt_field_to_other_struct(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !17
  %v = load i32, ptr %q, !tbaa !13
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_namesake_under_other_root(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !16
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}
define void @tgt_namesake_under_other_root(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_type_to_immutable(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !11
  call void @use(i32 %v)
  ret void
}
define void @tgt_type_to_immutable(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !15
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_type_to_immutable_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !11
  call void @use(i32 %v)
  ret void
}
define void @tgt_type_to_immutable_char(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !18
  call void @use(i32 %v)
  ret void
}

; Wrong: only tags under one root are kept apart.
; expect: unsupported
define void @src_other_anonymous_root(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !24
  %v = load i32, ptr %q, !tbaa !26
  call void @use(i32 %v)
  ret void
}
define void @tgt_other_anonymous_root(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !25
  %v = load i32, ptr %q, !tbaa !26
  call void @use(i32 %v)
  ret void
}

; Wrong: a `distinct` type is a sibling of its namesake.
; expect: unsupported
define void @src_distinct_namesake(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !11
  call void @use(i32 %v)
  ret void
}
define void @tgt_distinct_namesake(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !28
  %v = load i32, ptr %q, !tbaa !11
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_general_tag_with_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11, !alias.scope !32
  %v = load i32, ptr %q, !tbaa !11
  call void @use(i32 %v)
  ret void
}
define void @tgt_general_tag_with_scope(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11, !alias.scope !32
  %v = load i32, ptr %q, !tbaa !10, !noalias !32
  call void @use(i32 %v)
  ret void
}

; expect: incorrect
define void @src_tag_from_nothing(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}
define void @tgt_tag_from_nothing(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !11
  %v = load i32, ptr %q, !tbaa !12
  call void @use(i32 %v)
  ret void
}

; expect: proved
define void @src_forward(ptr %p, i8 %x) {
  %i = zext i8 %x to i64
  %a = getelementptr inbounds { i32, i32 }, ptr %p, i64 %i, i32 1
  call void @point(ptr %a)
  ret void
}
define void @tgt_forward(ptr %p, i8 %x) {
  %i = zext i8 %x to i64
  %a = getelementptr inbounds nuw { i32, i32 }, ptr %p, i64 %i, i32 1
  call void @point(ptr %a)
  ret void
}

; expect: incorrect
define void @src_backward(ptr %p, i8 %x) {
  %a = getelementptr inbounds i8, ptr %p, i64 -1
  call void @point(ptr %a)
  ret void
}
define void @tgt_backward(ptr %p, i8 %x) {
  %a = getelementptr inbounds nuw i8, ptr %p, i64 -1
  call void @point(ptr %a)
  ret void
}

; expect: incorrect
define void @src_signed_index(ptr %p, i8 %x) {
  %i = sext i8 %x to i64
  %a = getelementptr inbounds i8, ptr %p, i64 %i
  call void @point(ptr %a)
  ret void
}
define void @tgt_signed_index(ptr %p, i8 %x) {
  %i = sext i8 %x to i64
  %a = getelementptr inbounds nuw i8, ptr %p, i64 %i
  call void @point(ptr %a)
  ret void
}

; expect: incorrect
define void @src_narrow_index(ptr %p, i8 %x) {
  %a = getelementptr inbounds i8, ptr %p, i8 128
  call void @point(ptr %a)
  ret void
}
define void @tgt_narrow_index(ptr %p, i8 %x) {
  %a = getelementptr inbounds nuw i8, ptr %p, i8 128
  call void @point(ptr %a)
  ret void
}

; expect: incorrect
define void @src_one_bit_index(ptr %p, i8 %x) {
  %a = getelementptr inbounds i8, ptr %p, i1 true
  call void @point(ptr %a)
  ret void
}
define void @tgt_one_bit_index(ptr %p, i8 %x) {
  %a = getelementptr inbounds nuw i8, ptr %p, i1 true
  call void @point(ptr %a)
  ret void
}

; expect: incorrect
define void @src_later_index(ptr %p, i8 %x) {
  %i = zext i8 %x to i64
  %a = getelementptr inbounds [4 x i8], ptr %p, i64 %i, i64 -1
  call void @point(ptr %a)
  ret void
}
define void @tgt_later_index(ptr %p, i8 %x) {
  %i = zext i8 %x to i64
  %a = getelementptr inbounds nuw [4 x i8], ptr %p, i64 %i, i64 -1
  call void @point(ptr %a)
  ret void
}

; expect: incorrect
define void @src_not_inbounds(ptr %p, i8 %x) {
  %i = zext i8 %x to i64
  %a = getelementptr i8, ptr %p, i64 %i
  call void @point(ptr %a)
  ret void
}
define void @tgt_not_inbounds(ptr %p, i8 %x) {
  %i = zext i8 %x to i64
  %a = getelementptr nuw i8, ptr %p, i64 %i
  call void @point(ptr %a)
  ret void
}

; expect: incorrect
define void @src_backward_lane(ptr %p, i8 %x) {
  %a = getelementptr inbounds i8, ptr %p, <2 x i64> <i64 1, i64 -1>
  call void @points(<2 x ptr> %a)
  ret void
}
define void @tgt_backward_lane(ptr %p, i8 %x) {
  %a = getelementptr inbounds nuw i8, ptr %p, <2 x i64> <i64 1, i64 -1>
  call void @points(<2 x ptr> %a)
  ret void
}

; expect: proved
define void @src_wide_index(ptr addrspace(1) %p, i16 %x) {
  %i = zext i16 %x to i64
  %a = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %i
  call void @near(ptr addrspace(1) %a)
  ret void
}
define void @tgt_wide_index(ptr addrspace(1) %p, i16 %x) {
  %i = zext i16 %x to i64
  %a = getelementptr inbounds nuw i8, ptr addrspace(1) %p, i64 %i
  call void @near(ptr addrspace(1) %a)
  ret void
}

; As an offset of 16 bits, the size of this type is -1.
; expect: incorrect
define void @src_negative_stride(ptr addrspace(1) %p, i16 %x) {
  %a = getelementptr inbounds [65535 x i8], ptr addrspace(1) %p, i16 1
  call void @near(ptr addrspace(1) %a)
  ret void
}
define void @tgt_negative_stride(ptr addrspace(1) %p, i16 %x) {
  %a = getelementptr inbounds nuw [65535 x i8], ptr addrspace(1) %p, i16 1
  call void @near(ptr addrspace(1) %a)
  ret void
}

; expect: incorrect
define void @src_negative_inner_stride(ptr addrspace(1) %p, i16 %x) {
  %a = getelementptr inbounds [0 x [65535 x i8]], ptr addrspace(1) %p, i16 0, i16 1
  call void @near(ptr addrspace(1) %a)
  ret void
}
define void @tgt_negative_inner_stride(ptr addrspace(1) %p, i16 %x) {
  %a = getelementptr inbounds nuw [0 x [65535 x i8]], ptr addrspace(1) %p, i16 0, i16 1
  call void @near(ptr addrspace(1) %a)
  ret void
}

; expect: incorrect
define void @src_negative_field_offset(ptr addrspace(1) %p, i16 %x) {
  %a = getelementptr inbounds { [65535 x i8], i8 }, ptr addrspace(1) %p, i16 0, i32 1
  call void @near(ptr addrspace(1) %a)
  ret void
}
define void @tgt_negative_field_offset(ptr addrspace(1) %p, i16 %x) {
  %a = getelementptr inbounds nuw { [65535 x i8], i8 }, ptr addrspace(1) %p, i16 0, i32 1
  call void @near(ptr addrspace(1) %a)
  ret void
}

; expect: incorrect
define void @src_negative_stride_of_64_bits(ptr %p, i8 %x) {
  %a = getelementptr inbounds [18446744073709551615 x i8], ptr %p, i64 1
  call void @point(ptr %a)
  ret void
}
define void @tgt_negative_stride_of_64_bits(ptr %p, i8 %x) {
  %a = getelementptr inbounds nuw [18446744073709551615 x i8], ptr %p, i64 1
  call void @point(ptr %a)
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"other pair", !2, i64 0, !2, i64 4}
!6 = !{!"other root"}
!7 = !{!"char", !6, i64 0}
!8 = !{!"int", !7, i64 0}
!10 = !{!1, !1, i64 0}
!11 = !{!2, !2, i64 0}
!12 = !{!3, !3, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!2, !2, i64 0, i64 1}
!16 = !{!8, !8, i64 0}
!17 = !{!5, !2, i64 0}
!18 = !{!1, !1, i64 0, i64 1}
!19 = !{!"short", !1}
!20 = distinct !{!20}
!21 = !{!21}
!22 = !{!"int", !20, i64 0}
!23 = !{!"int", !21, i64 0}
!24 = !{!22, !22, i64 0}
!25 = !{!23, !23, i64 0}
!26 = !{!29, !29, i64 0}
!27 = distinct !{!"int", !1, i64 0}
!28 = !{!27, !27, i64 0}
!29 = !{!"float", !21, i64 0}
!30 = distinct !{!30}
!31 = distinct !{!31, !30}
!32 = !{!31}

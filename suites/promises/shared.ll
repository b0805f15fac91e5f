; A target breaks a promise that both sides make, and that the source keeps.

declare i8 @peek() memory(read) nounwind willreturn
@h = global i8 0
@held = global ptr null

; expect: unknown
define void @src_nosync_stronger_store(i1 %c, ptr %p) nosync {
entry:
  br i1 %c, label %then, label %else
then:
  store atomic i8 1, ptr %p monotonic, align 1
  ret void
else:
  ret void
}
define void @tgt_nosync_stronger_store(i1 %c, ptr %p) nosync {
entry:
  br i1 %c, label %then, label %else
then:
  store atomic i8 1, ptr %p release, align 1
  ret void
else:
  ret void
}

; expect: unknown, not checked
define ptr @src_captures_returned(i1 %c, ptr captures(none) %p) {
entry:
  br i1 %c, label %then, label %else
then:
  ret ptr poison
else:
  ret ptr null
}
define ptr @tgt_captures_returned(i1 %c, ptr captures(none) %p) {
entry:
  br i1 %c, label %then, label %else
then:
  ret ptr %p
else:
  ret ptr null
}

; expect: unknown, not checked
define void @src_captures_stored(i1 %c, ptr captures(none) %p) {
entry:
  br i1 %c, label %then, label %else
then:
  store ptr poison, ptr @held
  ret void
else:
  ret void
}
define void @tgt_captures_stored(i1 %c, ptr captures(none) %p) {
entry:
  br i1 %c, label %then, label %else
then:
  store ptr %p, ptr @held
  ret void
else:
  ret void
}

; expect: unknown, not checked
define i8 @src_scope_on_earlier_read(i1 %c) {
entry:
  store i8 1, ptr @h, !alias.scope !6
  br i1 %c, label %then, label %else
then:
  store ptr @h, ptr @held
  %v = call i8 @peek()
  store ptr null, ptr @held
  %w = call i8 @peek(), !noalias !6
  %s = add i8 %v, %w
  ret i8 %s
else:
  ret i8 0
}
define i8 @tgt_scope_on_earlier_read(i1 %c) {
entry:
  store i8 1, ptr @h, !alias.scope !6
  br i1 %c, label %then, label %else
then:
  store ptr @h, ptr @held
  %v = call i8 @peek(), !noalias !6
  store ptr null, ptr @held
  %w = call i8 @peek(), !noalias !6
  %s = add i8 %v, %w
  ret i8 %s
else:
  ret i8 0
}

!4 = distinct !{!4}
!5 = distinct !{!5, !4}
!6 = !{!5}

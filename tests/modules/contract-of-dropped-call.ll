; expect: incorrect
; @note has no effect for 0, which is all that the target passes. The source also passes 1.
@said = global i8 0
define internal void @note(i1 %loud) {
  br i1 %loud, label %say, label %done
say:
  store i8 1, ptr @said
  br label %done
done:
  ret void
}
define void @run() {
  call void @note(i1 false)
  call void @note(i1 true)
  ret void
}

; target:
@said = global i8 0
define internal void @note(i1 %loud) nounwind willreturn memory(none) {
  ret void
}
define void @run() {
  call void @note(i1 false)
  ret void
}

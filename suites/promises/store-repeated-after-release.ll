; What another thread may do once it has been synchronised with.

@g = global i32 0
@h = global i32 0

; A store may not be repeated after a release.
; expect: incorrect
define void @src_store_repeated_after_release() {
  store i8 1, ptr @g
  store atomic i8 1, ptr @h release, align 1
  ret void
}
define void @tgt_store_repeated_after_release() {
  store i8 1, ptr @g
  store atomic i8 1, ptr @h release, align 1
  store i8 1, ptr @g
  ret void
}

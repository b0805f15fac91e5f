; What another thread may do once it has been synchronised with.

@g = global i32 0
@h = global i32 0

; After a release another thread may write what was to be read.
; expect: incorrect
define i8 @src_load_below_release() {
  %v = load i8, ptr @g
  store atomic i8 1, ptr @h release, align 1
  ret i8 %v
}
define i8 @tgt_load_below_release() {
  store atomic i8 1, ptr @h release, align 1
  %v = load i8, ptr @g
  ret i8 %v
}

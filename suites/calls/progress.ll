; `mustprogress` on a call is a promise even where the callee may write.

declare void @act()

; The callee may be `for (;;);`.
; expect: incorrect
define void @src_added() {
  call void @act()
  ret void
}
define void @tgt_added() {
  call void @act() mustprogress
  ret void
}

; expect: proved
define void @src_from_caller() mustprogress {
  call void @act()
  ret void
}
define void @tgt_from_caller() mustprogress {
  call void @act() mustprogress
  ret void
}

; expect: proved
define void @src_from_willreturn() {
  call void @act() willreturn
  ret void
}
define void @tgt_from_willreturn() {
  call void @act() mustprogress
  ret void
}

; expect: not proved
; @h calls @g.
declare void @g()
define available_externally void @h() {
  call void @g()
  ret void
}
define void @f() {
  call void @h()
  ret void
}

; target:
declare void @h() memory(none) nounwind willreturn
define void @f() {
  call void @h()
  ret void
}

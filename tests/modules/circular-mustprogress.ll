; expect: not proved
; Endless recursion without effects is defined in the source.
define void @f() {
  call void @f()
  ret void
}

; target:
define void @f() mustprogress {
  call void @f()
  ret void
}

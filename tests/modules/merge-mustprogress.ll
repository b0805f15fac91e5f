; expect: proved
; A thunk may repeat the `mustprogress` of the body that it runs.
declare void @act()
define void @one() unnamed_addr mustprogress {
  call void @act()
  call void @act()
  ret void
}
define void @two() unnamed_addr mustprogress {
  call void @act()
  call void @act()
  ret void
}
define void @user() {
  call void @two()
  ret void
}

; target:
declare void @act()
define void @one() unnamed_addr mustprogress {
  call void @act()
  call void @act()
  ret void
}
define void @user() {
  call void @one()
  ret void
}
define void @two() unnamed_addr mustprogress {
  tail call void @one() mustprogress
  ret void
}

; expect: not proved
; Neither caller recurses, but @hook may call the other one and so reach @notify again.
declare void @hook()
define void @a() norecurse {
  call void @notify()
  ret void
}
define void @b() norecurse {
  call void @notify()
  ret void
}
define internal void @notify() {
  call void @hook()
  ret void
}

; target:
declare void @hook()
define void @a() norecurse {
  call void @notify()
  ret void
}
define void @b() norecurse {
  call void @notify()
  ret void
}
define internal void @notify() norecurse {
  call void @hook()
  ret void
}

; expect: not proved
; @f(true) calls @f(false).
define void @once() norecurse {
  call void @f(i1 false)
  ret void
}
define void @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @once()
  ret void
b:
  ret void
}

; target:
define void @once() norecurse {
  call void @f(i1 false)
  ret void
}
define void @f(i1 %c) norecurse {
  br i1 %c, label %a, label %b
a:
  call void @once()
  ret void
b:
  ret void
}

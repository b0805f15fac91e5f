; expect: not proved
; @f(true) calls @f(false), through a pointer.
define void @once(ptr %k) norecurse {
  call void %k(i1 false)
  ret void
}
define void @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @once(ptr @f)
  ret void
b:
  ret void
}

; target:
define void @once(ptr %k) norecurse {
  call void %k(i1 false)
  ret void
}
define void @f(i1 %c) norecurse {
  br i1 %c, label %a, label %b
a:
  call void @once(ptr @f)
  ret void
b:
  ret void
}

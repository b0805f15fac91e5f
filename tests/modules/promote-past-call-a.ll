; expect: proved
; @work may not write what a noalias argument reads, and the byte is there.
declare void @work()
define internal i8 @late(ptr noalias dereferenceable(1) %p) {
  call void @work()
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @run(ptr %p) {
  %r = call i8 @late(ptr %p)
  ret i8 %r
}

; target:
declare void @work()
define internal i8 @late(i8 %p.0.val) {
  call void @work()
  ret i8 %p.0.val
}
define i8 @run(ptr %p) {
  %p.val = load i8, ptr %p
  %r = call i8 @late(i8 %p.val)
  ret i8 %r
}

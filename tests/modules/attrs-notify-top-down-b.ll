; expect: proved
; @notify is internal and called only from a norecurse function, so it can only recur if that one does.

declare void @hook()

define internal void @notify() {
  call void @hook()
  ret void
}

define void @entry() norecurse {
  call void @notify()
  ret void
}

; target:
declare void @hook()

define internal void @notify() #0 {
  call void @hook()
  ret void
}

define void @entry() #0 {
  call void @notify()
  ret void
}

attributes #0 = { norecurse }

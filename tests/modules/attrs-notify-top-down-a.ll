; expect: incorrect
; The module's call graph has no cycle, but @hook can call entry() and so reach @notify again.
; entry() with a @hook that re-enters once is defined in the source and undefined in the target.

declare void @hook()

define internal void @notify() {
  call void @hook()
  ret void
}

define void @entry() {
  call void @notify()
  ret void
}

; target:
declare void @hook()

define internal void @notify() norecurse {
  call void @hook()
  ret void
}

define void @entry() {
  call void @notify()
  ret void
}

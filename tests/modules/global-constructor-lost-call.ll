; expect: not proved
; The constructor that is dropped calls out.
declare void @hello()
define void @run() {
  ret void
}
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
define internal void @init() {
  call void @hello()
  ret void
}

; target:
declare void @hello()
define void @run() {
  ret void
}


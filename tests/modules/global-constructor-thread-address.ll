; expect: not proved
; The constructor stores the address that the first thread has.
@t = thread_local global i32 0
@v = global ptr null
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @a, ptr null }]
define internal void @a() {
  store ptr @t, ptr @v
  ret void
}
define void @f() {
  ret void
}

; target:
@t = thread_local global i32 0
@v = global ptr @t
define void @f() {
  ret void
}

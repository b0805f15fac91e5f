; expect: not proved
; The constructor no longer runs if the linker takes another module's @k.
declare void @g()
$k = comdat any
@k = linkonce_odr global i32 0, comdat
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @f, ptr null }]
define internal void @f() {
  call void @g()
  ret void
}

; target:
declare void @g()
$k = comdat any
@k = linkonce_odr global i32 0, comdat
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @f, ptr @k }]
define internal void @f() {
  call void @g()
  ret void
}

; expect: not proved
; A later pass may drop the retain.
declare ptr @llvm.objc.retain(ptr)
@v = global i32 0
define void @f() {
  %r = call ptr @llvm.objc.retain(ptr @v)
  ret void
}

; target:
declare ptr @llvm.objc.retain(ptr)
@v = global i32 0 "objc_arc_inert"
define void @f() {
  %r = call ptr @llvm.objc.retain(ptr @v)
  ret void
}

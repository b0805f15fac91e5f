; expect: not proved
; @G is 1 from the start.
@G = global i32 0
define i32 @f() {
  %v = load i32, ptr @G
  ret i32 %v
}

; target:
@G = global i32 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
define internal void @init() {
  store i32 1, ptr @G
  ret void
}
define i32 @f() {
  %v = load i32, ptr @G
  ret i32 %v
}

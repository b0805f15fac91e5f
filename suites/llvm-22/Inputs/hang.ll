; opt 22.1.8 hangs on a lane of an atomic load.
; RUN: opt -mtriple=aarch64 -passes=vector-combine -S %s

define i32 @f(ptr %p) {
  %v = load atomic <4 x i32>, ptr %p monotonic, align 16
  %r = extractelement <4 x i32> %v, i32 0
  ret i32 %r
}

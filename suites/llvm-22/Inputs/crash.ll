; opt 22.1.8 crashes on an index past the end of the vector, which only gives poison.
; RUN: opt -passes=vector-combine -S %s

define i32 @f(ptr %p) {
  %v = load <4 x i32>, ptr %p
  %a = extractelement <4 x i32> %v, i32 -1
  %b = extractelement <4 x i32> %v, i32 1
  %r = add i32 %a, %b
  ret i32 %r
}

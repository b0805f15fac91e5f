define void @f(i32 %x, i1 %c) {
  %r = select nnan i1 %c, i32 %x, i32 0 ; error: fast-math flags need a floating-point result, and this `select` gives `i32`
  ret void
}

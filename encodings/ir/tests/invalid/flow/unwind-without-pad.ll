define i32 @f(i1 %c) personality ptr null {
  %r = invoke i32 @f(i1 %c) to label %done unwind label %other ; error: this unwinds to `%other`, which does not start with a `landingpad` or another pad
done:
  ret i32 0
other:
  ret i32 1
}

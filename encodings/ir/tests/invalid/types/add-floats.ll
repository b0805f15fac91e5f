define void @f(float %y) {
  %r = add float %y, %y ; error: `add` needs integer operands, not `float`
  ret void
}

define void @f(float %y) {
  %r = icmp eq float %y, %y ; error: `icmp` needs integers or pointers, not `float`
  ret void
}

define void @f() {
  call void @g() ; error: `@g` is not defined or declared
  ret void
}

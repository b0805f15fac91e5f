define void @f(ptr %p) {
  %r = store i8 0, ptr %p ; error: this `store` has no result to call `%r`
  ret void
}

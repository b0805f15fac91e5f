define void @f(i32 %x) {
  %r = add exact i32 %x, 1 ; error: `exact` is not a flag of `add`
  ret void
}

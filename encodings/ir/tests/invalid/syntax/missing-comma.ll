define void @f(i32 %x) {
  %r = add i32 %x 1 ; error: expected `,`, found `1`
  ret void
}

define void @f() {
  resume i8 0 ; error: `resume` needs a function with a `personality`
}

define void @f() {
  %r = add i32 %z, 1 ; error: `%z` is not defined
  ret void
}

define void @g() {
  ret i8 0 ; error: this returns `i8` from a function whose result is `void`
}

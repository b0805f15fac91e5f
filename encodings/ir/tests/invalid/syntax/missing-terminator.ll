define void @f() {
  %r = add i32 1, 1 ; error: block `%0` does not end in a terminator such as `ret` or `br`
}

define void @f() {
  %r = extractvalue { i8 } undef, 1 ; error: `{ i8 }` has no member 1
  ret void
}

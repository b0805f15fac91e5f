define void @f(ptr %p) {
  %r = bitcast ptr %p to i64 ; error: `bitcast` cannot convert `ptr` to `i64`: it converts a value to a type of the same size, and a pointer only to its own kind
  ret void
}

define void @f(ptr %p) {
  %r = getelementptr i8, ptr %p, i32 0, i32 0 ; error: there are too many indices: `i8` has no members
  ret void
}

define void @f() {
  br i8 0, label %next, label %next ; error: `br` needs an `i1` condition, not `i8`
next:
  ret void
}

define void @f() {
  br label %away ; error: `%away` is not defined
}

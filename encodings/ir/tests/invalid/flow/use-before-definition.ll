define void @f() {
  %a = add i8 %b, 1 ; error: `%b` is used where its definition does not dominate the use
  %b = add i8 1, 1
  ret void
}

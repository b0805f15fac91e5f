define void @f() {
  ret void ; error: expected `}` to end the function, found the end of the file

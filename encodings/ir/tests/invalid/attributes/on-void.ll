define void @f(ptr %p) {
  call noundef void %p() ; error: `noundef` applies only to values, not to `void`
  ret void
}

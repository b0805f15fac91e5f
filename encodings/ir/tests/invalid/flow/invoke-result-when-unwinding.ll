define i32 @f(i1 %c) personality ptr null {
  %r = invoke i32 @f(i1 %c) to label %join unwind label %pad
pad:
  %e = landingpad i8 cleanup
  br label %join
join:
  ret i32 %r ; error: `%r` is used where its definition does not dominate the use
}

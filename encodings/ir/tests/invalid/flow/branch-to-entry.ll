define void @f() {
entry:
  br label %entry ; error: nothing may branch to the entry block `%entry`
}

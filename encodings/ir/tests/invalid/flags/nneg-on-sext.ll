define void @f(i32 %x) {
  %r = sext nneg i32 %x to i64 ; error: `nneg` is not a flag of `sext`
  ret void
}

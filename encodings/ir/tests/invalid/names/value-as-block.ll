define void @f(i32 %x) {
  br label %x ; error: `%x` names both a value and a block
}

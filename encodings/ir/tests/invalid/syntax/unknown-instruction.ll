define void @f(i32 %x) {
  %r = ad i32 %x, 1 ; error: `ad` is not an instruction
  ret void
}

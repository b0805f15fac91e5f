define void @f(<2 x i8> %v) {
  %r = zext <2 x i8> %v to i32 ; error: `zext` cannot convert `<2 x i8>` to `i32`: the lanes differ
  ret void
}

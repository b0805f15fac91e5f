define void @f(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 4> ; error: the mask asks for lane 4, but only lanes below 4 can be chosen
  ret void
}

define i8 @src(ptr noundef %p) {
  %v = load <2 x i8>, ptr %p, align 1, !noundef !{}
  ret i8 0
}

define i8 @tgt(ptr noundef %p) {
  %v = load <2 x i8>, ptr %p, align 1
  %bits = bitcast <2 x i8> %v to i16
  %is = icmp eq i16 %bits, 513
  %r = zext i1 %is to i8
  ret i8 %r
}

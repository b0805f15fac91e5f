define <2 x i8> @src(<2 x i8> %x) {
  %r = add <2 x i8> %x, <i8 0, i8 1>
  ret <2 x i8> %r
}

define <2 x i8> @tgt(<2 x i8> %x) {
  %r = add nsw <2 x i8> %x, <i8 0, i8 1>
  ret <2 x i8> %r
}

; A volatile store that starts in a private local and ends outside it is no more a sure event than one that starts outside.

; expect: unknown, private local
define void @src_overhang() {
  %slot = alloca i8, align 4
  store volatile i16 42, ptr %slot, align 2
  ret void
}
define void @tgt_overhang() {
  ret void
}

; expect: incorrect
define void @src_within() {
  %slot = alloca i16, align 4
  store volatile i16 42, ptr %slot, align 2
  ret void
}
define void @tgt_within() {
  ret void
}

; The source may be poison where %x is, but is false for every other %x.
define i1 @src(i1 %x) {
  %r = and i1 %x, false
  ret i1 %r
}

define i1 @tgt(i1 %x) {
  %r = icmp ult i1 %x, %x
  ret i1 %r
}

; expect: not proved
; Poison does not refine undef.
define internal <2 x i32> @h(<2 x i32> %x) {
  ret <2 x i32> %x
}
define <2 x i32> @k() {
  %r = call <2 x i32> @h(<2 x i32> <i32 1, i32 poison>)
  ret <2 x i32> %r
}
define <2 x i32> @f() {
  %r = call <2 x i32> @h(<2 x i32> undef)
  ret <2 x i32> %r
}

; target:
define internal <2 x i32> @h(<2 x i32> %x) {
  ret <2 x i32> <i32 1, i32 poison>
}
define <2 x i32> @k() {
  %r = call <2 x i32> @h(<2 x i32> <i32 1, i32 poison>)
  ret <2 x i32> %r
}
define <2 x i32> @f() {
  %r = call <2 x i32> @h(<2 x i32> undef)
  ret <2 x i32> %r
}

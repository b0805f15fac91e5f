; expect: incorrect
; The module needs only alignment 4, but others may rely on the 16 that it promised.
; A load of @buffer with alignment 16 is always defined against the source and may be undefined against the target.

@buffer = dso_local global [4 x i32] zeroinitializer, align 16

define <4 x i32> @snapshot() {
  %v = load <4 x i32>, ptr @buffer, align 4
  ret <4 x i32> %v
}

; target:
@buffer = dso_local global [4 x i32] zeroinitializer, align 4

define <4 x i32> @snapshot() {
  %v = load <4 x i32>, ptr @buffer, align 4
  ret <4 x i32> %v
}

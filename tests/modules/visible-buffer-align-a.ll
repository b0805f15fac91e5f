; expect: proved
; A global defined here, with no section, may be given a larger alignment, and the load may rely on it.

@buffer = dso_local global [4 x i32] zeroinitializer, align 4

define <4 x i32> @snapshot() {
  %v = load <4 x i32>, ptr @buffer, align 4
  ret <4 x i32> %v
}

; target:
@buffer = dso_local global [4 x i32] zeroinitializer, align 16

define <4 x i32> @snapshot() {
  %v = load <4 x i32>, ptr @buffer, align 16
  ret <4 x i32> %v
}

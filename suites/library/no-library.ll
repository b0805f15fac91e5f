; A GPU has no C library, so a name tells nothing for sure.

target triple = "nvptx64-nvidia-cuda"

declare i32 @abs(i32)

; expect: unknown, not modelled
define i32 @src_abs() {
  %r = call i32 @abs(i32 -1)
  ret i32 %r
}
define i32 @tgt_abs() {
  ret i32 1
}

; A proof lists what it assumes at every vscale, and not only at the first.
; flags: --llvm-version=22

declare i32 @llvm.vscale.i32()

; expect: proved, a pointer that equals null may be replaced by null
define ptr @src(ptr noundef %p) vscale_range(1,2) {
  ret ptr %p
}

define ptr @tgt(ptr noundef %p) vscale_range(1,2) {
  %vscale = call i32 @llvm.vscale.i32()
  %is_wide = icmp eq i32 %vscale, 2
  %is_null = icmp eq ptr %p, null
  %both = and i1 %is_wide, %is_null
  %r = select i1 %both, ptr null, ptr %p
  ret ptr %r
}

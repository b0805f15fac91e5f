; Each way of touching memory counts against the target's attributes.

declare void @unknown()

; A musttail call stays one.
; expect: incorrect, drops musttail
define void @src_musttail_dropped() {
  musttail call void @unknown()
  ret void
}
define void @tgt_musttail_dropped() {
  call void @unknown()
  ret void
}

; expect: not proved
; The recursive call must not justify the attribute: f(poison) runs for ever in the source and is undefined in the target.
define void @f(i32 %x) {
  call void @f(i32 %x)
  ret void
}

; target:
define void @f(i32 noundef %x) {
  call void @f(i32 %x)
  ret void
}

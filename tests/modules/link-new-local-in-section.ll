; expect: not proved
; Whoever walks the section sees a new entry.
define void @f() {
  ret void
}

; target:
declare void @g()
@hook = internal constant ptr @g, section ".init_array"
define void @f() {
  %v = load ptr, ptr @hook
  ret void
}

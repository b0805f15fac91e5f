; expect: proved
; The load is conditional, but the only caller's pointer is dereferenceable and aligned.

define internal i32 @get_or_zero(i1 %have, ptr %p) {
entry:
  br i1 %have, label %read, label %none
read:
  %v = load i32, ptr %p, align 4
  ret i32 %v
none:
  ret i32 0
}

define i32 @run(i1 noundef %have, ptr noundef align 4 dereferenceable(4) %p) {
  %r = call i32 @get_or_zero(i1 %have, ptr %p)
  ret i32 %r
}

; target:
define internal i32 @get_or_zero(i1 %have, i32 %p.0.val) {
entry:
  br i1 %have, label %read, label %none
read:
  ret i32 %p.0.val
none:
  ret i32 0
}

define i32 @run(i1 noundef %have, ptr noundef align 4 dereferenceable(4) %p) {
  %p.val = load i32, ptr %p, align 4
  %r = call i32 @get_or_zero(i1 %have, i32 %p.val)
  ret i32 %r
}

; expect: proved
; Wrapping multiplication is associative and commutative, so it can be accumulated on the way down.

define i32 @fact(i32 noundef %n) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 1
rec:
  %m = sub i32 %n, 1
  %r = call i32 @fact(i32 %m)
  %s = mul i32 %n, %r
  ret i32 %s
}

; target:
define i32 @fact(i32 noundef %n) {
entry:
  br label %tailrecurse
tailrecurse:
  %accumulator.tr = phi i32 [ 1, %entry ], [ %s, %rec ]
  %n.tr = phi i32 [ %n, %entry ], [ %m, %rec ]
  %z = icmp eq i32 %n.tr, 0
  br i1 %z, label %base, label %rec
base:
  %accumulator.ret.tr = mul i32 1, %accumulator.tr
  ret i32 %accumulator.ret.tr
rec:
  %m = sub i32 %n.tr, 1
  %s = mul i32 %n.tr, %accumulator.tr
  br label %tailrecurse
}

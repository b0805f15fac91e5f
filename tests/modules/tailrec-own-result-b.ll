; expect: incorrect
; The target returns the result of the innermost call that recurses.

define i8 @first(i8 noundef %n) {
entry:
  %z = icmp eq i8 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i8 7
rec:
  %m = sub i8 %n, 1
  %r = call i8 @first(i8 %m)
  ret i8 %n
}

; target:
define i8 @first(i8 noundef %n) {
entry:
  br label %tailrecurse

tailrecurse:
  %n.tr = phi i8 [ %n, %entry ], [ %m, %rec ]
  %ret.tr = phi i8 [ poison, %entry ], [ %current.ret.tr, %rec ]
  %ret.known.tr = phi i1 [ false, %entry ], [ true, %rec ]
  %z = icmp eq i8 %n.tr, 0
  br i1 %z, label %base, label %rec

base:
  %current.ret.tr1 = select i1 %ret.known.tr, i8 %ret.tr, i8 7
  ret i8 %current.ret.tr1

rec:
  %m = sub i8 %n.tr, 1
  %current.ret.tr = select i1 false, i8 %ret.tr, i8 %n.tr
  br label %tailrecurse
}

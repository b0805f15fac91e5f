; expect: incorrect
; The accumulator starts with the identity of the unsigned minimum.

define i8 @least(i8 noundef %n) {
entry:
  %z = icmp eq i8 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i8 100
rec:
  %m = lshr i8 %n, 1
  %r = call i8 @least(i8 %m)
  %s = call i8 @llvm.smin.i8(i8 %n, i8 %r)
  ret i8 %s
}

; target:
define i8 @least(i8 noundef %n) {
entry:
  br label %tailrecurse

tailrecurse:
  %accumulator.tr = phi i8 [ -1, %entry ], [ %s, %rec ]
  %n.tr = phi i8 [ %n, %entry ], [ %m, %rec ]
  %z = icmp eq i8 %n.tr, 0
  br i1 %z, label %base, label %rec

base:
  %accumulator.ret.tr = tail call i8 @llvm.smin.i8(i8 100, i8 %accumulator.tr)
  ret i8 %accumulator.ret.tr

rec:
  %m = lshr i8 %n.tr, 1
  %s = tail call i8 @llvm.smin.i8(i8 %n.tr, i8 %accumulator.tr)
  br label %tailrecurse
}

declare i8 @llvm.smin.i8(i8, i8) #0

attributes #0 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

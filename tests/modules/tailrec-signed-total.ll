; expect: incorrect
; The accumulator keeps nsw although the order of the additions has changed.
; total(2, 100, -100) is 100 + (100 + -100) = 100 in the source; in the target 100 + 100 overflows to poison.

define i8 @total(i8 noundef %n, i8 noundef %step, i8 noundef %start) {
entry:
  %z = icmp eq i8 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i8 %start
rec:
  %m = sub i8 %n, 1
  %r = call i8 @total(i8 %m, i8 %step, i8 %start)
  %s = add nsw i8 %step, %r
  ret i8 %s
}

; target:
define i8 @total(i8 noundef %n, i8 noundef %step, i8 noundef %start) {
entry:
  br label %loop
loop:
  %acc = phi i8 [ 0, %entry ], [ %s, %rec ]
  %k = phi i8 [ %n, %entry ], [ %m, %rec ]
  %z = icmp eq i8 %k, 0
  br i1 %z, label %base, label %rec
base:
  %out = add nsw i8 %acc, %start
  ret i8 %out
rec:
  %m = sub i8 %k, 1
  %s = add nsw i8 %step, %acc
  br label %loop
}

; expect: incorrect
; Subtraction is not associative, so it cannot be accumulated on the way down.
; zigzag(2) returns 1 in the source and -1 in the target.

define i32 @zigzag(i32 noundef %n) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 0
rec:
  %m = sub i32 %n, 1
  %r = call i32 @zigzag(i32 %m)
  %s = sub i32 %n, %r
  ret i32 %s
}

; target:
define i32 @zigzag(i32 noundef %n) {
entry:
  br label %loop
loop:
  %acc = phi i32 [ 0, %entry ], [ %s, %rec ]
  %k = phi i32 [ %n, %entry ], [ %m, %rec ]
  %z = icmp eq i32 %k, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 %acc
rec:
  %m = sub i32 %k, 1
  %s = sub i32 %k, %acc
  br label %loop
}

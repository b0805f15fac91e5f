; expect: not proved
; The target recurses for ever.
define i32 @f(i32 noundef %n) speculatable memory(none) {
e:
  %z = icmp eq i32 %n, 0
  %m = add i32 %n, -1
  br i1 %z, label %a, label %b
b:
  %r = call i32 @f(i32 %m)
  ret i32 %r
a:
  ret i32 7
}

; target:
define i32 @f(i32 noundef %n) speculatable memory(none) {
e:
  %z = icmp eq i32 %n, 0
  %m = add i32 %n, -1
  %r = call i32 @f(i32 %m)
  %s = select i1 %z, i32 7, i32 %r
  ret i32 %s
}

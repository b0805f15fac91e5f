; expect: proved
; Neither function touches memory, frees or throws at any depth. Nothing is claimed about termination.

define i32 @ping(i32 noundef %n) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 0
rec:
  %m = sub i32 %n, 1
  %r = call i32 @pong(i32 %m)
  ret i32 %r
}

define i32 @pong(i32 noundef %n) {
  %m = sub i32 %n, 1
  %r = call i32 @ping(i32 %m)
  ret i32 %r
}

; target:
define i32 @ping(i32 noundef %n) #0 {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 0
rec:
  %m = sub i32 %n, 1
  %r = call i32 @pong(i32 %m)
  ret i32 %r
}

define i32 @pong(i32 noundef %n) #0 {
  %m = sub i32 %n, 1
  %r = call i32 @ping(i32 %m)
  ret i32 %r
}

attributes #0 = { nofree nosync nounwind memory(none) }

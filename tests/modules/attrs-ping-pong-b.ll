; expect: not proved
; Each function returns if the other does, which does not make either return.
; From ping(1), @ping only sees odd values: it recurses for ever in the source and is undefined in the target.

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
define i32 @ping(i32 noundef %n) nofree nosync nounwind willreturn memory(none) {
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

define i32 @pong(i32 noundef %n) nofree nosync nounwind willreturn memory(none) {
  %m = sub i32 %n, 1
  %r = call i32 @ping(i32 %m)
  ret i32 %r
}

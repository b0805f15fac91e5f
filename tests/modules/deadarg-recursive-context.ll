; expect: proved
; %ctx is only passed on to itself and the result only returned to itself, so both can go.

declare void @emit(i32)

define internal i32 @count(i32 %n, ptr %ctx) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret i32 7
rec:
  call void @emit(i32 %n)
  %m = sub i32 %n, 1
  %r = call i32 @count(i32 %m, ptr %ctx)
  ret i32 %r
}

define void @run(i32 noundef %n, ptr %ctx) {
  %r = call i32 @count(i32 %n, ptr %ctx)
  ret void
}

; target:
declare void @emit(i32)

define internal void @count(i32 %n) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret void
rec:
  call void @emit(i32 %n)
  %m = sub i32 %n, 1
  call void @count(i32 %m)
  ret void
}

define void @run(i32 noundef %n, ptr %ctx) {
  call void @count(i32 %n)
  ret void
}

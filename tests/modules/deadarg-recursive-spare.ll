; expect: incorrect
; %spare is only used in the recursive call, but there it moves to a position that is read.
; run(2, 10, 20) emits 10, 20 in the source and 10, poison in the target.

declare void @emit(i32)

define internal void @count(i32 %n, i32 %cur, i32 %spare) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret void
rec:
  call void @emit(i32 %cur)
  %m = sub i32 %n, 1
  call void @count(i32 %m, i32 %spare, i32 %cur)
  ret void
}

define void @run(i32 noundef %n, i32 %a, i32 %b) {
  call void @count(i32 %n, i32 %a, i32 %b)
  ret void
}

; target:
declare void @emit(i32)

define internal void @count(i32 %n, i32 %cur) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %base, label %rec
base:
  ret void
rec:
  call void @emit(i32 %cur)
  %m = sub i32 %n, 1
  call void @count(i32 %m, i32 poison)
  ret void
}

define void @run(i32 noundef %n, i32 %a, i32 %b) {
  call void @count(i32 %n, i32 %a)
  ret void
}

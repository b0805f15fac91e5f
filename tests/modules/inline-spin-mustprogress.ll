; expect: not proved
; The callee may spin, and the caller keeps mustprogress with the loop gone.
define internal void @spin(i1 noundef %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}
define void @run(i1 noundef %c) mustprogress {
  call void @spin(i1 %c)
  ret void
}

; target:
define void @run(i1 noundef %c) mustprogress {
  ret void
}

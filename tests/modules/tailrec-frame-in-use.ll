; expect: not proved
; The inner call reads the outer one's local, which the loop has cleared.

define void @walk(ptr noundef %from, ptr noundef %out, i1 noundef %again) {
entry:
  %slot = alloca i8
  store i8 0, ptr %slot
  %v = load i8, ptr %from
  store i8 %v, ptr %out
  br i1 %again, label %rec, label %done
rec:
  store i8 1, ptr %slot
  call void @walk(ptr %slot, ptr %out, i1 false)
  ret void
done:
  ret void
}

; target:
define void @walk(ptr noundef %from, ptr noundef %out, i1 noundef %again) {
entry:
  %slot = alloca i8
  br label %loop
loop:
  %p = phi ptr [ %from, %entry ], [ %slot, %rec ]
  %more = phi i1 [ %again, %entry ], [ false, %rec ]
  store i8 0, ptr %slot
  %v = load i8, ptr %p
  store i8 %v, ptr %out
  br i1 %more, label %rec, label %done
rec:
  store i8 1, ptr %slot
  br label %loop
done:
  ret void
}

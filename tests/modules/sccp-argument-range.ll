; expect: proved
; Both callers pass a value below 16, so the bounds test always succeeds and @fail is never reached.

declare void @fail()

define internal i32 @checked(i32 %i) {
entry:
  %in = icmp ult i32 %i, 16
  br i1 %in, label %ok, label %bad
bad:
  call void @fail()
  ret i32 -1
ok:
  %r = add i32 %i, 100
  ret i32 %r
}

define i32 @low(i32 noundef %x) {
  %i = and i32 %x, 7
  %r = call i32 @checked(i32 %i)
  ret i32 %r
}

define i32 @high(i32 noundef %x) {
  %i = lshr i32 %x, 28
  %r = call i32 @checked(i32 %i)
  ret i32 %r
}

; target:
declare void @fail()

define internal range(i32 100, 116) i32 @checked(i32 range(i32 0, 16) %i) {
entry:
  br label %ok
ok:
  %r = add nuw nsw i32 %i, 100
  ret i32 %r
}

define range(i32 100, 116) i32 @low(i32 noundef %x) {
  %i = and i32 %x, 7
  %r = call i32 @checked(i32 %i)
  ret i32 %r
}

define range(i32 100, 116) i32 @high(i32 noundef %x) {
  %i = lshr i32 %x, 28
  %r = call i32 @checked(i32 %i)
  ret i32 %r
}

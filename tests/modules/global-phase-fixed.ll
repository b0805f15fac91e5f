; expect: proved
; @phase only ever holds 0 or 40, so one bit is enough.

@phase = internal global i32 0, align 4

define i32 @advance() {
  %old = load i32, ptr @phase, align 4
  store i32 40, ptr @phase, align 4
  ret i32 %old
}

; target:
@phase = internal unnamed_addr global i1 false, align 4

define i32 @advance() local_unnamed_addr {
  %old.b = load i1, ptr @phase, align 1
  %old = select i1 %old.b, i32 40, i32 0
  store i1 true, ptr @phase, align 1
  ret i32 %old
}

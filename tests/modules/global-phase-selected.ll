; expect: incorrect
; @phase takes three values, so one bit is not enough.
; Three calls of advance() return 0, 40, 41 in the source and 0, 40, 40 in the target.

@phase = internal global i32 0, align 4

define i32 @advance() {
  %old = load i32, ptr @phase, align 4
  %first = icmp eq i32 %old, 0
  %new = select i1 %first, i32 40, i32 41
  store i32 %new, ptr @phase, align 4
  ret i32 %old
}

; target:
@phase = internal unnamed_addr global i1 false

define i32 @advance() {
  %old.b = load i1, ptr @phase, align 1
  %old = select i1 %old.b, i32 40, i32 0
  store i1 true, ptr @phase, align 1
  ret i32 %old
}

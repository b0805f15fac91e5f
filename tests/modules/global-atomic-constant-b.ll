; expect: not proved
; The variable is written.

@ready = internal global i8 0

define void @publish() {
  store atomic i8 1, ptr @ready release, align 1
  ret void
}

define i8 @poll() {
  %v = load atomic i8, ptr @ready acquire, align 1
  ret i8 %v
}

; target:
define void @publish() {
  ret void
}

define i8 @poll() {
  ret i8 0
}

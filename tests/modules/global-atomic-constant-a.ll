; expect: proved
; An atomic load of a variable that nothing writes gives its initialiser.

@ready = internal global i8 0

define i8 @poll() {
  %v = load atomic i8, ptr @ready acquire, align 1
  ret i8 %v
}

; target:
define i8 @poll() {
  ret i8 0
}

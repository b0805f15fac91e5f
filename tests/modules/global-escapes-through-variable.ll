; expect: not proved
; The address of @limit is in a visible variable, so it is not constant.
@limit = internal global i8 3
@where = global ptr @limit
define i8 @get() {
  %v = load i8, ptr @limit
  ret i8 %v
}

; target:
@limit = internal global i8 3
@where = global ptr @limit
define i8 @get() {
  ret i8 3
}

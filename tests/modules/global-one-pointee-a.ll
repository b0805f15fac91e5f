; expect: proved
; A pointer that is followed is not null, and so is the one address that is stored.

@value = global i8 0
@current = internal global ptr null

define void @open() {
  store ptr @value, ptr @current
  ret void
}

define i8 @read() {
  %p = load ptr, ptr @current
  %v = load i8, ptr %p
  ret i8 %v
}

; target:
@value = local_unnamed_addr global i8 0

define void @open() local_unnamed_addr {
  ret void
}

define i8 @read() local_unnamed_addr {
  %v = load i8, ptr @value, align 1
  ret i8 %v
}

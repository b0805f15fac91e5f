; expect: incorrect
; The pointer is tested, and is null until @open is called.

@value = global i8 0
@current = internal global ptr null

define void @open() {
  store ptr @value, ptr @current
  ret void
}

define i8 @read() {
  %p = load ptr, ptr @current
  %set = icmp ne ptr %p, null
  %v = zext i1 %set to i8
  ret i8 %v
}

; target:
@value = local_unnamed_addr global i8 0

define void @open() local_unnamed_addr {
  ret void
}

define i8 @read() local_unnamed_addr {
  ret i8 1
}

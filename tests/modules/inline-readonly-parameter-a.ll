; expect: proved
; What the callee states of its parameter holds of the calls that it passes it to.

@other = global i8 0

declare void @use(ptr)

define void @inner(ptr readonly %p) {
  call void @use(ptr %p)
  call void @use(ptr @other)
  ret void
}

define void @outer(ptr %p) {
  call void @inner(ptr %p)
  ret void
}

; target:
@other = global i8 0

declare void @use(ptr)

define void @inner(ptr readonly %p) {
  call void @use(ptr %p)
  call void @use(ptr @other)
  ret void
}

define void @outer(ptr %p) {
  call void @use(ptr readonly %p)
  call void @use(ptr @other)
  ret void
}

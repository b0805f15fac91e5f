; expect: not proved
; The constructor leaves 49, not 48.
define i8 @next() {
  %v = load i8, ptr @count
  %w = add i8 %v, 1
  store i8 %w, ptr @count
  ret i8 %v
}
@count = internal global i8 7
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]
define internal void @init() {
  %v = load i8, ptr @count
  %s = mul i8 %v, %v
  store i8 %s, ptr @count
  ret void
}

; target:
define i8 @next() {
  %v = load i8, ptr @count
  %w = add i8 %v, 1
  store i8 %w, ptr @count
  ret i8 %v
}
@count = internal global i8 48

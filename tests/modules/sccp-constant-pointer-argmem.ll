; expect: incorrect
; Once the argument is a constant, the load is no longer of argument memory. That must not make the source undefined.
@cell = global i8 0
define i8 @run() {
  %v = call i8 @get(ptr @cell)
  ret i8 %v
}
define internal i8 @get(ptr %p) memory(argmem: read) {
  %v = load i8, ptr %p
  ret i8 %v
}

; target:
@cell = global i8 0
define i8 @run() {
  %v = call i8 @get(ptr @cell)
  ret i8 %v
}
define internal i8 @get(ptr %p) memory(argmem: read) {
  ret i8 7
}

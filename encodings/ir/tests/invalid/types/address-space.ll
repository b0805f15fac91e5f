@g = addrspace(1) global i8 0
define void @f() {
  store i8 0, ptr @g ; error: `@g` is in address space 1 but is used as `ptr`
  ret void
}

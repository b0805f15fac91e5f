define void @f(ptr %p) {
  %r = load atomic i8, ptr %p release, align 1 ; error: `load` cannot have the ordering `release` here
  ret void
}

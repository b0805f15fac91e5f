%t = type opaque
define void @f(ptr %p) {
  %r = load %t, ptr %p ; error: `load` needs a type that has a size, not `opaque`
  ret void
}

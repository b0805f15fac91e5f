; expect: not proved
; One caller passes a pointer that may be null.
define internal i1 @empty(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @own() {
  %slot = alloca i8
  %r = call i1 @empty(ptr %slot)
  ret i1 %r
}
define i1 @given(ptr dereferenceable_or_null(1) %p) {
  %r = call i1 @empty(ptr %p)
  ret i1 %r
}

; target:
define internal i1 @empty(ptr nonnull %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @own() {
  %slot = alloca i8
  %r = call i1 @empty(ptr %slot)
  ret i1 %r
}
define i1 @given(ptr dereferenceable_or_null(1) %p) {
  %r = call i1 @empty(ptr %p)
  ret i1 %r
}

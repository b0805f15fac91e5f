; expect: not proved
; Where null is valid, a pointer that is dereferenceable may be null.

define internal i1 @is_null(ptr dereferenceable(1) %p) null_pointer_is_valid {
  %z = icmp eq ptr %p, null
  ret i1 %z
}

define i1 @run(ptr %p) null_pointer_is_valid {
  %z = call i1 @is_null(ptr %p)
  ret i1 %z
}

; target:
define internal i1 @is_null(ptr nonnull dereferenceable(1) %p) null_pointer_is_valid {
  %z = icmp eq ptr %p, null
  ret i1 %z
}

define i1 @run(ptr %p) null_pointer_is_valid {
  %z = call i1 @is_null(ptr %p)
  ret i1 %z
}

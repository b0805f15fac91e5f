declare void @may_free()

define i8 @src(ptr dereferenceable(1) %p) {
  call void @may_free()
  ret i8 0
}

define i8 @tgt(ptr dereferenceable(1) %p) {
  call void @may_free()
  %unused = load i8, ptr %p
  ret i8 0
}

; Each way of touching memory counts against the target's attributes.

declare i8 @may_spin(i8) memory(none) nounwind

; That is no progress either.
; expect: incorrect
define i8 @src_mustprogress_pure() {
  %v = call i8 @may_spin(i8 0)
  ret i8 %v
}
define i8 @tgt_mustprogress_pure() mustprogress {
  %v = call i8 @may_spin(i8 0)
  ret i8 %v
}

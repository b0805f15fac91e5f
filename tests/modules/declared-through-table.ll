; expect: not proved
; A later pass may delete the call.
declare void @h()
@t = internal constant ptr @h
define void @f() {
  %p = load ptr, ptr @t
  call void %p()
  ret void
}

; target:
declare void @h() memory(none) nounwind willreturn
@t = internal constant ptr @h
define void @f() {
  %p = load ptr, ptr @t
  call void %p()
  ret void
}

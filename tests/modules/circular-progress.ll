; expect: not proved
; The source calls @tick for ever. Assuming memory(none) of the recursive call must not make it return.
declare void @tick() nounwind willreturn
define void @f() mustprogress nounwind {
  call void @tick()
  call void @f()
  unreachable
}

; target:
declare void @tick() nounwind willreturn
define void @f() mustprogress nounwind memory(none) {
  unreachable
}

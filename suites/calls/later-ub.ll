; UB after a call does not excuse a target that says the call returns.
declare void @act() nounwind
declare void @finite() willreturn

; expect: incorrect
define void @src_willreturn() {
  call void @act()
  store i8 0, ptr null
  ret void
}
define void @tgt_willreturn() {
  call void @act() willreturn
  ret void
}

; expect: incorrect
define void @src_nounwind() {
  call void @finite()
  store i8 0, ptr null
  ret void
}
define void @tgt_nounwind() {
  call void @finite() nounwind
  ret void
}

; The call is never made.
; expect: proved
define void @src_unreached(i1 noundef %c) {
  br i1 false, label %call, label %end
call:
  call void @act()
  unreachable
end:
  ret void
}
define void @tgt_unreached(i1 noundef %c) {
  br i1 false, label %call, label %end
call:
  call void @act() willreturn
  unreachable
end:
  ret void
}

define void @f(ptr %p) {
  store i8 0, ptr %p, !tbaa !{!{}, !{}, !"0"} ; error: `!tbaa` must hold a base type, an access type and an offset
  ret void
}

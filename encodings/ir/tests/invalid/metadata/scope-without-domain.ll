define void @f(ptr %p) {
  store i8 0, ptr %p, !noalias !{!{!"scope"}} ; error: each alias scope in a list must be a node with a name and a domain
  ret void
}

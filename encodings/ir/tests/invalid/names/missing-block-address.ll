@g = global ptr blockaddress(@f, %away) ; error: `@f` has no block `%away`
define void @f() {
  ret void
}

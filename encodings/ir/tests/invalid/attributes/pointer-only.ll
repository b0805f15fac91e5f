declare void @f(i64 nofreeobj) ; error: `nofreeobj` applies only to pointers, not to `i64`

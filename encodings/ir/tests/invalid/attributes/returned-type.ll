declare i8 @f(ptr returned) ; error: a `returned` parameter of type `ptr` does not fit the result `i8`

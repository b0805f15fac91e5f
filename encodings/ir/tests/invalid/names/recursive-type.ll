%t = type { i8, [1 x %t] } ; error: the type `%t` contains itself

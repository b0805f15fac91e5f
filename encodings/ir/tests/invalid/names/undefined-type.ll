@g = external global %t ; error: the type `%t` is not defined

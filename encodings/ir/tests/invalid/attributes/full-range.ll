declare void @f(i8 range(i8 1, 1)) ; error: the bounds of a `range` cannot be equal, unless both are 0

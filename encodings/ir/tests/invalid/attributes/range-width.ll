declare void @f(i16 range(i8 0, 2)) ; error: `range` applies only to integers of the range's own width, not to `i16`

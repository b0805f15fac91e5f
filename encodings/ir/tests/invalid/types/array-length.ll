@g = global [2 x i8] [i8 1] ; error: `[2 x i8]` has 2 elements, but this constant has 1

@g = external global [18446744073709551616 x i8] ; error: the number of elements is past the limit of 18446744073709551615

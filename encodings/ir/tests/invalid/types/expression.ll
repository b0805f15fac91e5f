@g = global i8 ptrtoint (ptr @g to i64) ; error: this constant has type `i64` where `i8` is needed

@g = external global [18446744073709551616 x i8] ; error: expected a whole number that fits in u64, found `18446744073709551616`

@s = constant [1 x i8] c"a ; error: this string is never closed

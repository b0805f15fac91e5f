@g = global i8 0
declare void @g() ; error: `@g` is defined twice

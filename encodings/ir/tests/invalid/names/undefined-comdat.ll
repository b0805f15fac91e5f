@g = global i8 0, comdat ; error: the comdat `$g` is not defined

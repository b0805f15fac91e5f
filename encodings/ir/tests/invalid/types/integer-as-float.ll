@g = global double 1 ; error: this is not a `double` constant: it needs a decimal point

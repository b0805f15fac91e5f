@g = global float 0x3FB999999999999A ; error: this is not a `float` constant

declare ptr @f(i64) allocsize(1) ; error: `allocsize` must name integer parameters

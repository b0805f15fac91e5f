declare void @f(ptr nounwind) ; error: `nounwind` is not an attribute of a parameter

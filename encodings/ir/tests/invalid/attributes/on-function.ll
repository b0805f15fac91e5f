declare void @f() nonnull ; error: `nonnull` is not an attribute of a function

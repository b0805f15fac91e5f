declare internal void @f() ; error: a function declaration cannot be `internal`

declare void @f(i8 zeroext signext) ; error: `zeroext` and `signext` contradict each other

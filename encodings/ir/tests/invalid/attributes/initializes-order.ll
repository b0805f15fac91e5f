declare void @f(ptr initializes((4, 8), (0, 2))) ; error: `initializes` needs ranges that are not empty, ascend and do not touch

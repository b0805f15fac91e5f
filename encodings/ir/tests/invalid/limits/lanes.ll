@g = global <65537 x i8> zeroinitializer ; error: the number of lanes is past the limit of 65536

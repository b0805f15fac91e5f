@g = global i65537 0 ; error: the width is past the limit of 65536

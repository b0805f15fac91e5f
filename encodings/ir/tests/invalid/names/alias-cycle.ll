@a = alias i8, ptr @a ; error: the alias `@a` leads back to itself

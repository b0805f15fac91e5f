int main(void); ; error: expected a function, a global or another top-level definition, found `int`

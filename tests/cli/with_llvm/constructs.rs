//! What clang makes of constructs that leave ordinary control flow or memory is proved at every step.

use crate::sandbox::Sandbox;

fn proves(name: &str, flags: &str, program: &str) {
    Sandbox::with(&[(name, program)])
        .run(&format!(
            "CLANG=clang-22 refines cc --require=proved --timeout=60 -- -O2 -S -emit-llvm {flags} {name}"
        ))
        .exits(0);
}

#[test]
fn strict_vtable_pointers() {
    let program = "struct A { A(); virtual int f(); }; struct B : A { B(); int f(); };
        B::B() {}
        int twice(A *a) { return a->f() + a->f(); }";
    proves("a.cpp", "-fstrict-vtable-pointers", program);
}

#[test]
fn asm_goto() {
    let program =
        r#"int get(int x) { int y; asm goto("" : "=r"(y) : "r"(x) : : far); return y; far: return y + 1; }"#;
    proves("a.c", "", program);
}

#[test]
fn setjmp() {
    let program = "int _setjmp(void *) __attribute__((returns_twice)); void work(int); long buffer[32];
        int run(int x) { volatile int n = 0; if (!_setjmp(buffer)) { n = 1; work(x); } return n; }";
    proves("a.c", "-w", program);
}

#[test]
fn funclets() {
    let program = "struct R { R(); ~R(); }; void work(int);
        int run(int x) { R r; try { R q; work(x); } catch (int e) { return e + 1; } return 0; }";
    proves("a.cpp", "--target=x86_64-pc-windows-msvc", program);
}

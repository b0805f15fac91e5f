//! The run that is checked and the real run read the same input, wherever it comes from.

use crate::sandbox::{Sandbox, project_file};

#[test]
fn cc_checks_and_compiles_a_stream() {
    let sandbox = Sandbox::with(&[
        ("a.c", "int twice(int x) { return x + x; }\n"),
        ("args", "-save-temps 'a.c'\n"),
        ("from-stdin", "-xc /dev/stdin\n"),
    ]);
    for line in [
        "$CC -xc <(cat a.c)",
        "cat a.c | $CC -xc /dev/stdin",
        "mkfifo pipe.c; cat a.c > pipe.c & $CC pipe.c",
        "$CC -include <(cat a.c) -xc /dev/null",
        "$CC @args",
        "$CC @<(echo a.c)",
        "cat a.c | $CC @from-stdin",
        "$CC a.c $'-DTWO=a\\nb'",
    ] {
        let run = sandbox.run(&format!("CC='refines cc -- env clang-22 -w -O1 -S -o -'; {line}"));
        run.exits(0).prints("twice:").complains("proved");
    }
}

#[test]
fn opt_finds_its_input_among_the_values_of_flags() {
    let sandbox = Sandbox::with(&[
        ("a.ll", &project_file("suites/blame/overwrite.ll")),
        ("notes.yaml", ""),
        ("args", "a.ll -o -\n"),
    ]);
    for line in [
        "$OPT -pass-remarks-output notes.yaml < a.ll",
        "$OPT -verify-each a.ll",
        "$OPT <(cat a.ll)",
        "cat a.ll | $OPT /dev/stdin",
        "mkfifo pipe; cat a.ll > pipe & $OPT pipe",
        "$OPT @args",
    ] {
        let run = sandbox.run(&format!("OPT='refines opt --opt=opt-16 -- -S -passes simplifycfg'; {line}"));
        run.exits(1).prints("select").complains("@enqueue after SimplifyCFGPass");
    }
}

//! `refines run` prints what compiled programs print.

use crate::sandbox::{Sandbox, project_file};

#[test]
fn programs_print_what_they_print_natively() {
    for name in ["library.c", "exceptions.cpp"] {
        let sandbox = Sandbox::with(&[(name, &project_file(&format!("tests/run/{name}")))]);
        let native =
            sandbox.run(&format!("clang-22 {name} -o native -lm -lstdc++ && ./native word")).exits(0);
        assert!(native.stdout.lines().count() > 8);
        for level in ["-O0", "-O2"] {
            let run =
                sandbox.run(&format!("clang-22 {level} -S -emit-llvm {name} -o - | refines run - word"));
            assert_eq!(run.exits(0).stdout, native.stdout, "{name} at {level}");
        }
    }
}

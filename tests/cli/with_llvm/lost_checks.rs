//! A wrapper whose check fails, or cannot finish, fails the build now and the next time.

use crate::sandbox::{Sandbox, project_file};

const CRATE: &str = "#![no_std]\n#[no_mangle] pub fn f(x: u8) -> u8 { x.wrapping_mul(2) / 2 }\n";

/// A script that runs `tool`, but does `instead` when it is asked for dumps.
fn failing(tool: &str, instead: &str) -> String {
    format!("#!/bin/sh\ncase \"$*\" in *-print-changed*) {instead};; esac\nexec {tool} \"$@\"\n")
}

#[test]
fn a_failed_check_leaves_no_output_but_keeps_its_input() {
    let files = [("a.c", "suites/blame/rewind.c"), ("a.ll", "suites/blame/overwrite.ll")];
    let sandbox = Sandbox::with(&[]);
    files.iter().for_each(|(name, path)| sandbox.write(name, &project_file(path)));
    let opt = "refines opt --opt=opt-16 -- -passes=simplifycfg -S a.ll";
    for (command, output) in [
        ("refines cc -- clang-16 -O2 -c a.c", "a.o"),
        ("refines cc -- clang-16 -O2 -shared a.c -oa.so", "a.so"),
        (&format!("{opt} -o b.ll"), "b.ll"),
    ] {
        sandbox.run(command).exits(1);
        assert!(!sandbox.path(output).exists(), "{command}");
    }
    sandbox.run(&format!("{opt} -o ./a.ll")).exits(1);
    assert!(sandbox.read("a.ll").contains("@enqueue"));
}

#[test]
fn a_dump_run_that_does_not_finish_is_an_error() {
    for instead in ["kill -KILL $$", "echo 'error: No space left on device' >&2; exit 1", "exit 0"] {
        let (clang, rustc) = (failing("clang-22", instead), failing("rustc", instead));
        let sandbox =
            Sandbox::with(&[("clang", &clang), ("rustc", &rustc), ("a.c", "int x;\n"), ("a.rs", CRATE)]);
        sandbox.run("CLANG=./clang refines cc -- -O2 -c a.c").exits(2).complains("the check is incomplete");
        sandbox.run("refines rustc -- ./rustc --crate-type=lib --emit=link,obj a.rs --out-dir out").exits(2);
        assert_eq!(sandbox.run("find . -name '*.o' -o -name '*.rlib'").stdout, "");
    }
}

#[test]
fn rustc_is_checked_however_it_is_called() {
    let sandbox =
        Sandbox::with(&[("a.rs", CRATE), ("script", CRATE), ("args", "-O\r\n--emit\r\nobj\r\na.rs")]);
    for args in [
        "@args",
        "-O --print native-static-libs -o b.rs script",
        "/usr/bin/env refines-rustc rustc -O a.rs",
        "-O --crate-name=piped <(cat a.rs)",
    ] {
        sandbox.run(&format!("refines-rustc {args} --crate-type=lib")).exits(0).complains("checked");
    }
    sandbox.run("refines-rustc /usr/bin/env rustc -vV").exits(0).prints("LLVM version");
}

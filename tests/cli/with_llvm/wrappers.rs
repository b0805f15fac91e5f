//! `cc`, `rustc` and `opt` in real builds and under lit.

use crate::sandbox::{Sandbox, project_file};

#[test]
fn cc_blames_the_pass_and_the_c_line() {
    let sandbox = Sandbox::with(&[("rewind.c", &project_file("suites/blame/rewind.c"))]);
    sandbox
        .run("CLANG=clang-16 refines cc -- -O2 -g -c rewind.c")
        .exits(1)
        .complains("first pass at fault in @position of rewind.c: InstCombinePass")
        .complains("4 │   return start - (unsigned)");
    sandbox.run("CLANG=clang-16 refines cc --func=other -- -O2 -g -c rewind.c").exits(0);
    sandbox.run("clang-16 -O2 -g -c rewind.c -o real.o && cmp real.o rewind.o").exits(0);
    sandbox
        .run("CLANG=clang-22 refines-cc -O2 -x c -S -o - - < rewind.c")
        .exits(0)
        .prints("position:")
        .complains("proved");
}

#[test]
fn cc_raises_no_alarm_on_passes_that_act_across_functions() {
    let sandbox = Sandbox::with(&[("innocent.c", &project_file("suites/blame/innocent.c"))]);
    sandbox
        .run("CLANG=clang-22 REFINES_FLAGS='--format=json --report=log' refines-cc -O3 -c innocent.c")
        .exits(0);
    let steps = sandbox.run("cat log").fields(&["function", "pass", "verdict"]);
    assert!(steps.iter().any(|step| step == "reset SROAPass proved"), "{steps:?}");
    assert!(steps.iter().any(|step| step == "doubled IPSCCPPass proved"), "{steps:?}");
}

#[test]
fn cc_proves_the_arc_optimiser_on_objective_c() {
    let sandbox = Sandbox::with(&[("counter.m", &project_file("examples/counter.m"))]);
    let flags = "CLANG=clang-22 REFINES_FLAGS='--format=json --report=log --timeout=60'";
    sandbox
        .run(&format!("{flags} refines-cc -O2 -fobjc-arc -target arm64-apple-macos13 -c counter.m"))
        .exits(0);
    let steps = sandbox.run("cat log").prints("ARC: ").fields(&["function", "pass", "verdict"]);
    for function in ["bump_twice", "successor", "record_all", "remember"] {
        assert!(steps.contains(&format!("{function} ObjCARCOptPass proved")), "{steps:?}");
    }
}

#[test]
fn cc_passes_on_whatever_is_no_successful_compilation() {
    let sandbox = Sandbox::with(&[("main.c", "int main(void) { return 7; }\n"), ("bad.c", "int f( {\n")]);
    sandbox.run("refines-cc -O1 -MD -c main.c && refines-cc main.o -o main && ./main").exits(7);
    assert!(sandbox.read("main.d").starts_with("main.o: main.c"));
    assert_eq!(sandbox.run("refines-cc -E main.c").exits(0).prints("return 7").stderr, "");
    assert_eq!(
        sandbox.run("CLANG=clang-22 refines-cc -c bad.c").exits(1).stderr,
        sandbox.run("clang-22 -c bad.c").stderr
    );
}

#[test]
fn cargo_builds_a_crate_through_rustc() {
    let manifest = "[package]\nname = \"small\"\nedition = \"2021\"\n[workspace]\n";
    let code = "#[no_mangle]\npub fn midpoint(a: u8, b: u8) -> u8 { ((a as u16 + b as u16) / 2) as u8 }\n";
    let sandbox = Sandbox::with(&[("Cargo.toml", manifest), ("src/lib.rs", code)]);
    let flags = "REFINES_FLAGS=\"--format=json --report='$PWD/log'\" RUSTC_WRAPPER=refines-rustc";
    sandbox.run(&format!("{flags} cargo build --release --offline --target-dir=out")).exits(0);
    assert!(sandbox.path("out/release/libsmall.rlib").exists());
    assert!(sandbox.run("cat log").verdicts().contains(&"midpoint proved".to_owned()));
}

#[test]
fn lit_fails_the_test_that_opt_miscompiles() {
    let config = "import lit.formats, os\n\
        config.name = 'wrapped'\n\
        config.suffixes = ['.ll']\n\
        config.test_format = lit.formats.ShTest()\n\
        config.environment['REFINES_FLAGS'] = '--opt=opt-16'\n\
        config.substitutions.append((r'\\bopt\\b', lit_config.params['opt']))\n";
    let test = |run: &str, check: &str, file| {
        format!("; RUN: {run} | FileCheck-22 %s\n; CHECK: {check}\n{}", project_file(file))
    };
    let sandbox = Sandbox::with(&[
        ("t/lit.cfg", config),
        ("t/stdin.ll", &test("opt < %s -passes=instcombine -S", "and i32 %n, -8", "examples/before.ll")),
        ("t/file.ll", &test("opt -S -O2 %s 2>&1", "and i32 %n, -8", "examples/before.ll")),
        ("t/wrong.ll", &test("opt -S -passes=simplifycfg %s", "select", "suites/blame/overwrite.ll")),
    ]);
    sandbox.run("lit-22 -Dopt=opt-16 t").exits(0);
    sandbox
        .run("lit-22 -v -Dopt='refines opt' t")
        .exits(1)
        .prints("PASS: wrapped :: stdin.ll")
        .prints("PASS: wrapped :: file.ll")
        .prints("FAIL: wrapped :: wrong.ll")
        .prints("@enqueue after SimplifyCFGPass");
}

#[test]
fn opt_keeps_the_real_tools_output_and_failures() {
    let sandbox = Sandbox::with(&[("a.ll", &project_file("examples/before.ll"))]);
    for args in ["-passes=instcombine -S a.ll", "-passes=no-such-pass a.ll", "--version"] {
        let (real, ours) = (
            sandbox.run(&format!("opt-22 {args}")),
            sandbox.run(&format!("refines opt --opt=opt-22 {args}")),
        );
        assert_eq!((real.status, real.stdout, real.stderr), (ours.status, ours.stdout, ours.stderr));
    }
}

#[test]
fn cc_checks_a_kernel_for_amdgpu_without_an_sdk() {
    let sandbox = Sandbox::with(&[("smooth.cl", &project_file("examples/smooth.cl"))]);
    let flags = "--target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -cl-std=CL2.0 -O2 -c smooth.cl";
    sandbox.run(&format!("CLANG=clang-22 refines cc --format=json --report=log -- {flags}")).exits(0);
    assert!(sandbox.path("smooth.o").exists());
    let steps = sandbox.run("cat log").fields(&["function", "pass", "verdict"]);
    assert!(steps.iter().any(|step| step == "smooth InferAddressSpacesPass proved"), "{steps:?}");
}

#[test]
fn opt_may_remove_endless_loops_when_told_to() {
    let spins = "define void @f(i1 noundef %c) {\nentry:\n  br label %loop\n\
                 loop:\n  br i1 %c, label %loop, label %exit\nexit:\n  ret void\n}\n";
    Sandbox::with(&[("a.ll", spins)])
        .run("refines opt --opt=opt-22 --format=json -- -passes=adce -adce-remove-loops -disable-output a.ll")
        .exits(0)
        .complains("may remove loops that never end");
}

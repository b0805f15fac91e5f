//! What a failing solver or a lack of memory costs: one pair.

use std::process::{Command, Stdio};

use crate::sandbox::{REFINES, Sandbox, right, wrong};

/// A pair that is left to Z3's quantifiers.
const FOR_Z3: &str = "define i32 @src_hard(i32 noundef %x) {
  %any = mul i32 undef, 3
  %mixed = xor i32 %any, %x
  %r = mul i32 %mixed, 5
  ret i32 %r
}
define i32 @tgt_hard(i32 noundef %x) {
  %r = mul i32 %x, %x
  ret i32 %r
}
";

const AROUND_UNKNOWN: [&str; 3] = ["src1 proved", "src_hard unknown", "src2 incorrect"];

/// A sandbox with [`FOR_Z3`] between two easy pairs in `a.ll`, and a `z3.so` that does this with a query.
fn with_z3_that(answers: &str) -> Sandbox {
    let own = ["Z3_get_error_code", "Z3_solver_check", "Z3_solver_get_model"];
    let imports = include_str!("../../engines/z3/src/imports.c").lines();
    let others = imports.filter_map(|line| line.strip_prefix("IMPORT(")?.strip_suffix(')'));
    let others: String = others
        .filter(|name| !own.contains(name))
        .map(|name| format!("const char *{name}(void) {{ return \"0\"; }}\n"))
        .collect();
    let library = format!(
        "#include <fcntl.h>\n#include <signal.h>\n#include <unistd.h>\n{others}\
         int Z3_get_error_code(void) {{ return 0; }}\n\
         void *Z3_solver_get_model(void) {{ return 0; }}\n\
         int Z3_solver_check(void) {{ {answers}; return 0; }}\n"
    );
    let sandbox = Sandbox::with(&[("z3.c", &library), ("a.ll", &(right("1") + FOR_Z3 + &wrong("2")))]);
    sandbox.run("cc -shared -fPIC z3.c -o z3.so").exits(0);
    sandbox
}

/// A pair that adds to a vector of many lanes again and again, and so needs hundreds of megabytes.
fn greedy() -> String {
    let function = |name: &str, op: &str| {
        let steps: String =
            (0..100).map(|n| format!("  %v{} = {op} <16384 x i32> %v{n}, %y\n", n + 1)).collect();
        let ty = "<16384 x i32>";
        format!("define {ty} @{name}({ty} noundef %v0, {ty} noundef %y) {{\n{steps}  ret {ty} %v100\n}}\n")
    };
    function("src_hard", "shl") + &function("tgt_hard", "lshr")
}

#[test]
fn a_fault_inside_z3_costs_one_pair_and_is_not_cached() {
    let faults = [
        ("raise(SIGKILL)", "Z3 crashed"),
        ("_exit(101)", "out of memory"),
        ("return 1", "Z3 gave an unreadable model"),
    ];
    for (fault, reason) in faults {
        let sandbox = with_z3_that(fault);
        let check = || sandbox.run("REFINES_Z3=./z3.so refines a.ll --format=json --timeout=600 --cache=c");
        assert_eq!(check().exits(1).prints(reason).verdicts(), AROUND_UNKNOWN);
        let cached: Vec<bool> = check().records().iter().map(|record| record["cached"] == true).collect();
        assert_eq!(cached, [true, false, true]);
    }
}

#[test]
fn a_gate_without_z3_says_so() {
    let sandbox = Sandbox::with(&[("a.ll", FOR_Z3)]);
    sandbox.run("REFINES_Z3=./none.so refines test a.ll --timeout=600").prints("REFINES_Z3 names no Z3");
}

#[test]
fn z3_is_charged_for_its_cpu_time() {
    let run = with_z3_that("for (;;) getppid()")
        .run("REFINES_Z3=./z3.so refines a.ll --format=json --timeout=0.5 --func=src_hard");
    let record = &run.records()[0];
    assert!(record["timed_out"] == true && record["seconds"].as_f64() > Some(0.3), "{record}");
}

#[test]
fn a_hang_inside_z3_is_a_timeout() {
    let sandbox = with_z3_that("for (;;) pause()");
    sandbox.write("t/1.ll", &format!("; flags: --timeout=0.5\n; expect: unknown, timeout\n{FOR_Z3}"));
    sandbox.write("t/2.ll", &format!("; expect: proved\n{}", right("")));
    sandbox.run("REFINES_Z3=./z3.so refines test t --jobs=1 --timeout=600").exits(0).prints("2 as expected");
}

#[test]
fn z3_does_not_outlive_a_run_that_is_interrupted_or_killed() {
    // Z3 holds the pipe `alive` open for as long as it lives.
    let sandbox = with_z3_that("open(\"alive\", O_WRONLY); for (;;) pause()");
    sandbox.run("mkfifo alive").exits(0);
    for (signal, status) in [("INT", Some(130)), ("TERM", Some(143)), ("KILL", None)] {
        let known = "# refines baseline, version 1\ngone.ll\t@src\n";
        sandbox.write("known", known);
        let mut command = Command::new(REFINES);
        sandbox.enter(&mut command).env("REFINES_Z3", "./z3.so").env("TMPDIR", sandbox.path("."));
        command.args(["test", "a.ll", "--timeout=600", "--baseline=known", "--update-baseline"]);
        let mut refines = command.stdout(Stdio::null()).spawn().unwrap();
        let alive = std::fs::File::open(sandbox.path("alive")).unwrap();

        sandbox.run(&format!("kill -{signal} {}", refines.id())).exits(0);
        assert_eq!(refines.wait().unwrap().code(), status);
        assert_eq!(std::io::read_to_string(alive).unwrap(), "");
        assert_eq!(sandbox.read("known"), known);
    }
}

#[test]
fn a_pair_that_runs_out_of_memory_costs_no_other() {
    let sandbox = Sandbox::with(&[("a.ll", &(right("1") + &greedy() + &wrong("2")))]);
    // The address space is too small for the whole pair, so a limit that did not hold would end the run.
    for limit in ["--max-memory=20M", ""] {
        let run = sandbox
            .run(&format!("ulimit -v 500000; refines a.ll --format=json --timeout=600 --jobs=2 {limit}"));
        assert_eq!(run.exits(1).prints("out of memory").verdicts(), AROUND_UNKNOWN);
    }
}

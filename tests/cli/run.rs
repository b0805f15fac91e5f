//! `refines run`, and the counterexamples that running finds.

use crate::sandbox::{Sandbox, project_file, wrong};

#[test]
fn each_fault_has_its_status_and_message() {
    let text = project_file("tests/run/faults.ll");
    let sandbox = Sandbox::with(&[("faults.ll", &text)]);
    let cases: Vec<&str> = text.split("\n; run: ").skip(1).collect();
    assert!(cases.len() > 25);
    for case in cases {
        let (status, message) = case.lines().next().unwrap().split_once(' ').unwrap();
        let name = case.lines().nth(1).unwrap().split_once('@').unwrap().1.split('(').next().unwrap();
        let command = format!("refines run faults.ll --max-steps=100000 --func={name}");
        sandbox.run(&command).exits(status.parse().unwrap()).complains(message);
    }
}

#[test]
fn a_function_takes_its_arguments_from_the_command_line() {
    let sandbox = Sandbox::with(&[("pair.ll", &wrong(""))]);
    sandbox.run("refines run pair.ll --func=src 127").exits(0).complains("@src returned -128");
    sandbox.run("refines run pair.ll --func=tgt -5").exits(0).complains("@tgt returned -4");
    sandbox.run("refines run pair.ll --func=tgt 0x7f").exits(0).complains("@tgt returned poison");
    sandbox.run("refines run pair.ll --func=src undef").exits(0).complains("@src returned undef");
    sandbox.run("refines run pair.ll --func=src 256").exits(2).complains("`256` is no value of the type i8");
    sandbox.run("refines run pair.ll --func=src").exits(2).complains("is given 0 arguments");
    sandbox.run("refines run pair.ll").exits(2).complains("does not define @main");
}

#[test]
fn a_long_run_is_shrunk_and_explained() {
    let sandbox = Sandbox::with(&[("pairs.ll", &project_file("suites/running/long-runs.ll"))]);
    let command = "refines pairs.ll --func=src_late --timeout=60 --jobs=1";
    sandbox
        .run(command)
        .exits(1)
        .prints("found by running")
        .prints("%p = the start of an object of 37 bytes")
        .prints("%count holds i64 37");
    assert!(!sandbox.run(&format!("{command} --without=running")).stdout.contains("found by running"));
}

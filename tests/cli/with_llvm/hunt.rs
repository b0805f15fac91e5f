//! `ci/fuzz/hunt`, briefly.

use crate::sandbox::Sandbox;

const HUNT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/ci/fuzz/hunt");

#[test]
fn generated_programs_show_no_fault() {
    let suite = concat!(env!("CARGO_MANIFEST_DIR"), "/suites/integer");
    let run = Sandbox::with(&[])
        .run(&format!("'{HUNT}' '{suite}' --tool=refines --cases=12 --timeout=0.5"))
        .exits(0);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert!(lines.len() == 3 && lines.iter().all(|line| line.contains(" proved")), "{}", run.stdout);
}

#[test]
fn a_miscompiled_mutant_is_saved_as_a_test() {
    let test = "; RUN: opt -passes=dse -S %s | FileCheck %s
define void @f(ptr %p) {
  store i16 0, ptr %p
  store volatile i8 1, ptr %p
  ret void
}
";
    let sandbox = Sandbox::with(&[("tests/merge.ll", test)]);
    let hunt = format!("'{HUNT}' tests --tool=refines --first=5 --cases=8 --save=found");
    sandbox.run(&hunt).exits(1).prints("incorrect: @f, DSEPass");
    sandbox.run("refines test found --opt=opt-22").exits(1).prints("volatile store");
}

//! `refines test` on RUN lines.

use crate::sandbox::{Sandbox, project_file};

/// A suite with one test that `opt-16` miscompiles, two that it does not, and some commands to skip.
fn suite() -> Sandbox {
    let (good, bad) = (project_file("examples/before.ll"), project_file("suites/blame/overwrite.ll"));
    let skips = "; RUN: not opt -passes=gvn %s\n; RUN: opt -no-such-flag %s\n; RUN: touch %S/made\n";
    Sandbox::with(&[
        ("my tests/a.ll", &format!("; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n{skips}{good}")),
        (
            "my tests/b.ll",
            &format!("; RUN: opt -passes=simplifycfg -S %s \\\n; RUN: -o %S/made | FileCheck %s\n{bad}"),
        ),
        ("my tests/c/d.ll", &format!("; RUN: opt -mtriple=aarch64 -passes='sroa,instcombine' %s\n{good}")),
        ("my tests/Inputs/e.ll", "not IR"),
    ])
}

const TEST: &str = "refines test 'my tests' --opt=opt-16";

#[test]
fn the_gate_runs_opt_and_nothing_else() {
    let sandbox = suite();
    sandbox
        .run(&format!("{TEST} --github"))
        .exits(1)
        .prints("::error file=my tests/b.ll,line=5,")
        .prints("skipped 1 command: opt is expected to fail")
        .prints("skipped 1 command: opt refuses the command")
        .prints("skipped 1 command: the line does not run opt")
        .prints("ran 3 of 3 files")
        .prints("4 proved, 1 incorrect");
    assert!(!sandbox.path("my tests/made").exists());
}

#[test]
fn a_baseline_names_the_pass_and_the_command() {
    let sandbox = suite();
    sandbox.run(&format!("{TEST} --baseline=known --update-baseline --cache=c")).exits(0);
    assert!(
        sandbox.read("known").ends_with("\nmy tests/b.ll\t@enqueue\tSimplifyCFGPass\t-passes=simplifycfg\n")
    );
    sandbox
        .run(&format!("{TEST} --baseline=known --cache=c"))
        .exits(0)
        .prints("1 in the baseline, 5 from the cache");
    sandbox.run(&format!("{TEST} --baseline=known --opt=opt-22")).exits(0).complains("stale baseline entry");
}

#[test]
fn shards_under_gnu_parallel_merge_to_the_same_report() {
    let sandbox = suite();
    sandbox.run(&format!(
        "parallel --will-cite \"{TEST} --cache=c --shard={{}}/4 --format=json > {{}}.jsonl\" ::: 1 2 3 4"
    ));
    let whole = sandbox.run(&format!("{TEST} --format=json")).exits(1);
    let merged = sandbox.run("refines merge *.jsonl --format=json").exits(1).complains("skipped 1 command");
    let fields = ["file", "function", "pass", "verdict"];
    assert_eq!(whole.fields(&fields).len(), 5);
    assert_eq!(merged.fields(&fields), whole.fields(&fields));
}
